import type { CommandOf } from '../../core/commands.ts';
import type { Count, ImportedIssue } from '../../core/delivery/inputs.ts';
import { issueUnit, labelled, newIssues, requireTracker } from '../../core/github/importing.ts';
import { issuePrompt } from '../../core/github/wording.ts';
import { acceptanceCriteria } from '../../core/markdown.ts';
import { pin } from '../../core/pin.ts';
import { badInput } from '../../core/problem.ts';
import type { Run } from '../../core/state.ts';
import { counted, oneLine } from '../../core/text.ts';
import type { Issue } from '../../github/issues.ts';
import { readRepository } from '../../github/repository.ts';
import { addressIn } from '../../github/token.ts';
import { storePrompts } from '../../storage/files.ts';
import type { Context } from '../context.ts';
import { withCount } from './count.ts';
import { repositoryIn, upstreamRemote } from './remotes.ts';
import { type NamedIssue, selectionOf } from './selection.ts';
import { sessionOf } from './session.ts';
import { beginVisit, type Visit } from './visit.ts';
import { writersOf } from './writers.ts';

type Choice = { chosen: Issue[]; labels: string[]; by?: 'name' | 'watch' };

const TO_STOP = 'To stop: panefleet import github --no-watch';

/** Either every matching issue is queued, or none is and the fault is named. */
export async function importIssues(context: Context, command: CommandOf<'import'>): Promise<string> {
  const { store, settings } = context;
  const { labels, watch } = command;
  const { repository, named } = selectionOf(command);
  const { api, tracker, watched } = store.run.github;
  if (watch === false) {
    store.feed({ type: 'github/watch-set', labels: null });
    return watched ? `New issues of ${tracker} are no longer taken.` : 'No repository is being watched.';
  }
  if (api && api !== addressIn(settings.latest())) {
    throw badInput(`This run's GitHub is at ${api}.\nSet GITHUB_API_URL to that.`);
  }
  const asked = repository ?? tracker ?? (await remoteRepository(context));
  sessionOf(context).tried = null;
  const visit = await beginVisit(context);
  const { name } = await readRepository(visit.github, asked);
  requireTracker(store.run, name);

  return withCount(visit, name, async (count, open) => {
    const choice: Choice =
      named.length > 0
        ? { chosen: [...new Set(named.map((each) => findIssue(each, count, open)))], labels, by: 'name' }
        : { chosen: withLabels(open, labels), labels };
    const fresh = await take(visit, count, choice);
    if (watch) visit.tell({ type: 'github/watch-set', labels });
    return [
      `${name} has ${counted(open.length, 'open issue')} and ${counted(count.pulls.length, 'open pull request')}.`,
      ...describe(store.run, fresh, choice.chosen.length - fresh.length),
      ...(watch ? [`New issues${labelled(labels)} are taken as they come. ${TO_STOP}`] : []),
    ].join('\n');
  });
}

/** A loop's count, in a run that watches for new issues. */
export function countAndImport(visit: Visit, repository: string, closes: number | null): Promise<void> {
  return withCount(visit, repository, async (count, open) => {
    const labels = visit.store.run.github.watched;
    if (labels) await take(visit, count, { chosen: withLabels(open, labels), labels, by: 'watch' });
    visit.tell({ type: 'github/counted', count, closes });
  });
}

async function remoteRepository({ paths, store: { run } }: Context): Promise<string> {
  const remote = await upstreamRemote(paths.root, {
    delivery: run.delivery,
    github: run.policy.github,
  }).catch(() => null);
  const name = remote && repositoryIn(remote.url);
  if (name) return name;
  throw badInput(
    `No remote ${run.policy.github.remote} names a repository.\nGive it as OWNER/REPO, before any numbers.`,
  );
}

function findIssue({ number, host }: NamedIssue, { repository, pulls }: Count, open: Issue[]): Issue {
  const issue = open.find((each) => each.number === number);
  if (!issue) {
    const isPull = pulls.some((pull) => pull.number === number);
    const lack = isPull
      ? `#${number} of ${repository} is a pull request`
      : `${repository} has no open issue #${number}`;
    throw badInput(`${lack}.\nNothing was imported. Name an open issue.`);
  }
  // Another GitHub may have a repository of the same name.
  const here = new URL(issue.url).host;
  if (host && host !== here)
    throw badInput(
      `That address is on ${oneLine(host, 80)}, and this GitHub is ${here}.\nSet GH_HOST to the one that you mean.`,
    );
  return issue;
}

const withLabels = (issues: Issue[], labels: string[]): Issue[] =>
  issues.filter((issue) =>
    labels.every((label) => issue.labels.some((each) => each.toLowerCase() === label.toLowerCase())),
  );

/** Queues those of the chosen issues that are new, and returns them. Who names an issue speaks for it. */
async function take(visit: Visit, count: Count, { chosen, labels, by }: Choice): Promise<Issue[]> {
  const { run } = visit.store;
  const writers = writersOf(visit.github, count.repository);
  const isNew = newIssues(run, count);
  const fresh = chosen.filter(({ number }) => isNew(number));
  const waiting = chosen.filter(({ number }) => {
    const unit = run.units.get(issueUnit(number));
    return labels.length > 0 && unit?.github.stranger && !unit.startSha;
  });
  const unvouched: number[] = [];
  for (const issue of by === 'name' ? [] : [...fresh, ...waiting])
    if (!(await writers.vouchFor(issue, labels))) unvouched.push(issue.number);
  const isNews = fresh.length > 0 || waiting.some(({ number }) => !unvouched.includes(number));
  if (by === 'watch' && !isNews) return [];

  const prompts: string[] = [];
  const issues: ImportedIssue[] = [];
  for (const issue of fresh) {
    const prompt = issuePrompt(count.repository, issue, await writers.commentsOn(issue));
    prompts.push(prompt);
    issues.push({
      number: issue.number,
      stranger: unvouched.includes(issue.number) ? issue.author.login : null,
      task: {
        prompt: pin(prompt),
        title: oneLine(issue.title, 160),
        listed: acceptanceCriteria(issue.body),
        given: [],
        fix: false,
        verification: [],
      },
    });
  }
  await storePrompts(visit.paths, prompts);
  const numbers = chosen.map(({ number }) => number);
  visit.tell({ type: 'github/imported', count, labels, issues, chosen: numbers, unvouched, by });
  return fresh;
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
