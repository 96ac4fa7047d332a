import type { CommandOf } from '../../core/commands.ts';
import { badInput } from '../../core/problem.ts';
import { oneLine } from '../../core/text.ts';
import { repositoryIn } from './remotes.ts';

/** `host` is that of its address, where it was given by one. */
export type NamedIssue = { number: number; host: string | null };

const NUMBER = /^(?:(?<name>[\w.-]+\/[\w.-]+)#|#|gh-)?(?<number>\d{1,9})$/i;
const ADDRESS =
  /^(?:https?:\/\/)?(?:www\.)?(?<host>[^/\s]+)\/(?<name>[\w.-]+\/[\w.-]+)\/(?:issues|pull)\/(?<number>\d{1,9})(?:[/?#].*)?$/i;
const LISTING = /(?<=\/\/[^/]+\/[^/]+\/[^/]+)\/issues\/?$/;

/** What an import asks for: a repository unless it is left to be found, and any issues that it names. */
export function selectionOf({ repository, issues = [], labels, watch }: CommandOf<'import'>): {
  repository: string | null;
  named: NamedIssue[];
} {
  const names = new Map<string, string>();
  const named: NamedIssue[] = [];
  for (const word of [repository, ...issues].map((each) => each.trim()).filter(Boolean)) {
    const issue = (NUMBER.exec(word) ?? ADDRESS.exec(word))?.groups;
    const name = issue ? issue.name : repositoryIn(word.replace(LISTING, ''));
    if (!issue && !name) {
      const forms = 'Give a repository as OWNER/REPO, and an issue by its number or address.';
      throw badInput(`"${oneLine(word, 80)}" names no repository or issue.\n${forms}`);
    }
    if (name) names.set(name.toLowerCase(), name);
    if (issue) named.push({ number: Number(issue.number), host: issue.host?.toLowerCase() ?? null });
  }
  if (names.size > 1)
    throw badInput(
      `A run takes issues from one repository.\nChoose among ${[...names.values()].join(', ')}.`,
    );
  if (named.length > 0 && (labels.length > 0 || watch !== undefined))
    throw badInput(
      "--label and --watch choose among all of a repository's issues.\nLeave them out, or name no issue.",
    );
  return { repository: [...names.values()][0] ?? null, named };
}
