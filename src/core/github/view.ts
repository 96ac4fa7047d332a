import { headOf } from '../lookup.ts';
import type { Run, Unit } from '../state.ts';
import { oneLine, shortSha } from '../text.ts';
import type { Attention, Flags } from '../view/types.ts';
import { describePost } from './posts.ts';
import { lookAtHead, pullPost, strangersThreads, whyNotReady } from './standing.ts';

export type GithubRunView = {
  /** Why new pull requests are frozen. */
  frozen: string | null;
  /** What keeps GitHub from answering. */
  fault: string | null;
  /** How many issues and pull requests are open, once they have been counted. */
  open: { repository: string; issues: number; pulls: number } | null;
};

export type GithubUnitView = {
  issue: number | null;
  pull: { number: number; url: string; checks: 'pending' | 'passed' | 'failed' } | null;
  /** Other people's open pull requests that claim its issue. */
  rivals: number[];
  /** What waits for a person's yes, word for word. */
  drafts: { key: string; what: string; text: string }[];
};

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
  if (run.delivery === 'local') return { PR_OPEN: null, BOT: null, FOLLOWED_UP: null };
  return { PR_OPEN: github.pull !== null && github.pull.state !== 'closed', ...github.flags };
}

/** What a unit waits for on GitHub, in a line. */
export function githubNote(run: Run, unit: Unit): string | null {
  const { pull } = unit.github;
  if (isUnaccepted(unit))
    return `waits to be dispatched by hand: ${unit.github.stranger} has no known write access`;
  if (run.delivery === 'local') return null;
  const threads = strangersWrote(unit);
  if (threads) return threads;
  switch (unit.state) {
    case 'checking':
      return `waits for ${whyNotReady(unit)}`;
    case 'reviewed':
      if (pull) return `#${pull.number} is green, and waits for: panefleet merge ${unit.id}`;
      if (run.github.frozen) return 'new pull requests are frozen, until: panefleet unfreeze';
      return pullPost(unit) ? `its pull request waits for your yes: panefleet post ${unit.id}` : null;
    case 'merging':
      return pull?.queue ? `#${pull.number} is in the merge queue` : null;
    case 'delivered':
      return (
        pull && `#${pull.number} is ${pull.state === 'open' ? 'open' : 'accepted'} in ${pull.repository}`
      );
    default:
      return null;
  }
}

export function githubAttention(run: Run): Attention[] {
  const { fault } = run.github;
  const items: Attention[] = [];
  if (fault?.stuck) {
    const since = fault.since + run.asleepMs;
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
    else if (run.delivery === 'pr' && unit.state === 'reviewed' && lookAtHead(unit)) {
      add('merge', seq, `${shortSha(headOf(unit))} is green on #${github.pull?.number}, and ready to merge`);
    }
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
