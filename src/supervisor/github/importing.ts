import type { CommandOf } from '../../core/commands.ts';
import type { ImportedIssue } from '../../core/delivery/inputs.ts';
import { issueUnit, newIssues, requireTracker } from '../../core/github/importing.ts';
import { issuePrompt } from '../../core/github/wording.ts';
import { acceptanceCriteria } from '../../core/markdown.ts';
import { pin } from '../../core/pin.ts';
import { badInput } from '../../core/problem.ts';
import type { Run } from '../../core/state.ts';
import { counted, oneLine } from '../../core/text.ts';
import type { Issue } from '../../github/issues.ts';
import { canWrite, readRepository } from '../../github/repository.ts';
import { addressIn } from '../../github/token.ts';
import { storePrompts } from '../../storage/files.ts';
import type { Context } from '../context.ts';
import { withCount } from './count.ts';
import { repositoryIn } from './remotes.ts';
import { sessionOf } from './session.ts';
import { beginVisit, type Visit } from './visit.ts';

/** Either every matching issue is queued, or none is and the fault is named. */
export async function importIssues(
  context: Context,
  { repository: given, labels }: CommandOf<'import'>,
): Promise<string> {
  const { store, settings } = context;
  const asked = repositoryIn(given);
  if (!asked) throw badInput(`"${oneLine(given, 80)}" names no repository.\nGive it as OWNER/REPO.`);
  const { api } = store.run.github;
  if (api && api !== addressIn(settings.latest())) {
    throw badInput(`This run's GitHub is at ${api}.\nSet GITHUB_API_URL to that.`);
  }
  sessionOf(context).tried = null;
  const visit = await beginVisit(context);
  const { name } = await readRepository(visit.github, asked);
  requireTracker(store.run, name);

  return withCount(visit, name, async (count, open) => {
    const chosen = open.filter((issue) => labels.every((label) => hasLabel(issue, label)));
    const isNew = newIssues(store.run, count);
    const fresh = chosen.filter(({ number }) => isNew(number));
    const issues = await prepare(visit, name, fresh, labels.length > 0);
    visit.tell({
      type: 'github/imported',
      count,
      labels,
      issues,
      chosen: chosen.map(({ number }) => number),
    });
    const found = `${name} has ${counted(open.length, 'open issue')} and ${counted(count.pulls.length, 'open pull request')}.`;
    return [found, ...describe(store.run, fresh, chosen.length - fresh.length)].join('\n');
  });
}

const hasLabel = (issue: Issue, label: string): boolean =>
  issue.labels.some((each) => each.toLowerCase() === label.toLowerCase());

/** Choosing by label is a person's word for those issues, whoever wrote them. */
async function prepare(
  visit: Visit,
  repository: string,
  issues: Issue[],
  vouched: boolean,
): Promise<ImportedIssue[]> {
  const writers = new Map<string, boolean>();
  for (const { author } of vouched ? [] : issues) {
    if (!writers.has(author.login))
      writers.set(author.login, await canWrite(visit.github, repository, author));
  }
  await storePrompts(
    visit.paths,
    issues.map((issue) => issuePrompt(repository, issue)),
  );
  return issues.map((issue) => ({
    number: issue.number,
    stranger: vouched || writers.get(issue.author.login) ? null : issue.author.login,
    task: {
      prompt: pin(issuePrompt(repository, issue)),
      title: oneLine(issue.title, 160),
      listed: acceptanceCriteria(issue.body),
      given: [],
      fix: false,
      verification: [],
    },
  }));
}

function describe(run: Run, fresh: Issue[], known: number): string[] {
  const units = fresh.flatMap(({ number }) => run.units.get(issueUnit(number)) ?? []);
  const waiting = units.filter(({ park, github }) => !park && github.stranger).map(({ id }) => id);
  return [
    `Imported ${counted(units.length, 'issue')}${known > 0 ? `, and left ${known} that we have or have done` : ''}.`,
    ...units.flatMap(({ id, park }) => (park ? `${id} is parked ${park.class}: ${park.why}.` : [])),
    ...(waiting.length > 0
      ? [`From people with no known write access, so left to be dispatched by hand: ${waiting.join(', ')}.`]
      : []),
  ];
}
