import type { CommandOf } from '../../core/commands.ts';
import type { ImportedIssue } from '../../core/delivery/inputs.ts';
import { issueUnit, newIssues, requireTracker } from '../../core/github/importing.ts';
import { issuePrompt } from '../../core/github/wording.ts';
import { acceptanceCriteria } from '../../core/markdown.ts';
import { pin } from '../../core/pin.ts';
import { badInput } from '../../core/problem.ts';
import type { Run } from '../../core/state.ts';
import { counted, oneLine } from '../../core/text.ts';
import { type Issue, labelSetters } from '../../github/issues.ts';
import { type Author, canWrite, readRepository } from '../../github/repository.ts';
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
    const waiting = chosen.filter(
      ({ number }) => isNew(number) || store.run.units.get(issueUnit(number))?.github.stranger,
    );
    const unvouched = await strangersIssues(visit, name, waiting, labels);
    const issues = await prepare(visit, name, fresh, unvouched);
    visit.tell({
      type: 'github/imported',
      count,
      labels,
      issues,
      chosen: chosen.map(({ number }) => number),
      unvouched,
    });
    const found = `${name} has ${counted(open.length, 'open issue')} and ${counted(count.pulls.length, 'open pull request')}.`;
    return [found, ...describe(store.run, fresh, chosen.length - fresh.length)].join('\n');
  });
}

const hasLabel = (issue: Issue, label: string): boolean =>
  issue.labels.some((each) => each.toLowerCase() === label.toLowerCase());

/** The issues that nobody with write access has spoken for, by writing them or by setting each chosen label. */
async function strangersIssues(
  visit: Visit,
  repository: string,
  issues: Issue[],
  labels: string[],
): Promise<number[]> {
  const writers = new Map<string, boolean>();
  async function isWriter(person: Author | undefined): Promise<boolean> {
    if (!person) return false;
    const known = writers.get(person.login) ?? (await canWrite(visit.github, repository, person));
    writers.set(person.login, known);
    return known;
  }
  async function isLabelledByWriters({ number }: Issue): Promise<boolean> {
    const setters = await labelSetters(visit.github, repository, number);
    for (const label of labels) if (!(await isWriter(setters.get(label.toLowerCase())))) return false;
    return true;
  }

  const strangers: number[] = [];
  for (const issue of issues) {
    const isVouched =
      (await isWriter(issue.author)) || (labels.length > 0 && (await isLabelledByWriters(issue)));
    if (!isVouched) strangers.push(issue.number);
  }
  return strangers;
}

async function prepare(
  visit: Visit,
  repository: string,
  issues: Issue[],
  unvouched: number[],
): Promise<ImportedIssue[]> {
  await storePrompts(
    visit.paths,
    issues.map((issue) => issuePrompt(repository, issue)),
  );
  return issues.map((issue) => ({
    number: issue.number,
    stranger: unvouched.includes(issue.number) ? issue.author.login : null,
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
