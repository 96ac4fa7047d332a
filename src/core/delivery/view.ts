import { describePost } from '../github/posts.ts';
import { pullPost, strangersThreads, whyNotReady } from '../github/standing.ts';
import type { Run, Unit } from '../state.ts';
import { oneLine } from '../text.ts';
import type { UnitState } from '../unit/states.ts';
import type { Attention, Flags, GithubRunView, GithubUnitView } from '../view/types.ts';
import { modeOf } from './modes.ts';

export const githubRunView = ({ github: { frozen, fault, census } }: Run): GithubRunView => ({
  frozen,
  fault: fault?.text ?? null,
  open: census && {
    repository: census.repository,
    issues: census.now.issues.length,
    pulls: census.now.pulls.length,
  },
});

export function githubUnitView(unit: Unit): GithubUnitView {
  const { issue, pull, rivals } = unit.github;
  const checks = pull?.look && pull.look.sha === pull.pushed ? pull.look.checks : 'pending';
  return {
    issue,
    pull: pull && { number: pull.number, url: pull.url, checks },
    rivals: rivals.map(({ number }) => number),
    drafts: draftsOf(unit).map((post) => ({ key: post.key, what: describePost(post), text: post.text })),
  };
}

export function githubFlags(run: Run, { github }: Unit): Pick<Flags, 'PR_OPEN' | 'BOT' | 'FOLLOWED_UP'> {
  if (!modeOf(run).opensPulls) return { PR_OPEN: null, BOT: null, FOLLOWED_UP: null };
  return { PR_OPEN: github.pull !== null && github.pull.state !== 'closed', ...github.flags };
}

/** What a unit waits for on GitHub, in a line. */
export function githubNote(run: Run, unit: Unit): string | null {
  if (isUnaccepted(unit))
    return `waits to be dispatched by hand: ${unit.github.stranger} has no known write access`;
  if (!modeOf(run).opensPulls) return null;
  const threads = strangersWrote(unit);
  if (threads) return threads;
  return NOTES[unit.state]?.(run, unit) ?? null;
}

const NOTES: Partial<Record<UnitState, (run: Run, unit: Unit) => string | null>> = {
  checking: (_, unit) => `waits for ${whyNotReady(unit)}`,
  reviewed(run, unit) {
    const { pull } = unit.github;
    if (pull) return `#${pull.number} is green, and waits for: panefleet merge ${unit.id}`;
    if (run.github.frozen) return 'new pull requests are frozen, until: panefleet unfreeze';
    return pullPost(unit) ? `its pull request waits for your yes: panefleet post ${unit.id}` : null;
  },
  merging: (_, { github: { pull } }) => (pull?.queue ? `#${pull.number} is in the merge queue` : null),
  delivered: (_, { github: { pull } }) =>
    pull && `#${pull.number} is ${pull.state === 'open' ? 'open' : 'accepted'} in ${pull.repository}`,
};

export function githubAttention(run: Run): Attention[] {
  const { fault } = run.github;
  const items: Attention[] = [];
  if (fault?.stuck) {
    const since = fault.since + run.skewMs;
    items.push({ key: `setup github ${fault.kind}`, kind: 'setup', unit: null, text: fault.text, since });
  }
  for (const unit of run.units.values()) {
    const { id, seq, since, github } = unit;
    const add = (kind: Attention['kind'], about: string | number, text: string, at = since) =>
      items.push({ key: `${kind} ${id} ${about}`, kind, unit: id, text: oneLine(text, 600), since: at });
    for (const post of draftsOf(unit)) add('post', post.key, `${describePost(post)}: ${post.text}`, post.at);
    if (run.autopilot && isUnaccepted(unit)) {
      add('stopped', seq, `${github.stranger} has no known write access. Read their words, then dispatch it`);
    }
    const threads = strangersWrote(unit);
    if (threads)
      add(
        'thread',
        strangersThreads(unit)
          .map(({ id }) => id)
          .join(),
        threads,
      );
  }
  return items;
}

const draftsOf = ({ github }: Unit) => github.posts.filter(({ state }) => state === 'draft');

const isUnaccepted = ({ github, state }: Unit): boolean => github.stranger !== null && state === 'queued';

function strangersWrote(unit: Unit): string | null {
  const authors = [...new Set(strangersThreads(unit).map(({ stranger }) => stranger))];
  if (authors.length === 0) return null;
  return `${authors.join(', ')}, with no known write access, wrote on #${unit.github.pull?.number}. Resolve it on GitHub, or hand it to a builder: panefleet follow-up ${unit.id}`;
}
