import type { Claim } from '../../../src/core/reports.ts';
import { PARK_CLASSES } from '../../../src/core/words.ts';
import { witness } from '../promises/watch.ts';
import { remoteOf } from './github/hub.ts';
import { somePlan } from './goals.ts';
import { repositoryOf } from './hosts/sites.ts';
import { fresh, misbehaves, type Pane, type Report, type World } from './world.ts';

export const REFUSAL = { what: 'host', name: 'example.com' } as const;

const STALLS = ['dialog', 'throttled', 'errored', 'idle', 'waiting'] as const;

/** One step of an agent. It needs no supervisor. */
export function act(world: World, pane: Pane): void {
  const { dice } = world;
  if (!pane.running || pane.final) return strayOn(world, pane);
  pane.worked ||= dice.chance(0.7);
  const outage = world.outages.get(pane.agent);
  if (outage) die(pane, outage);
  else if (pane.stall && misbehaves(world, 2.5)) return;
  else if (pane.stall) pane.stall = null;
  else if (pane.question && misbehaves(world, 2.5)) return;
  else if (misbehaves(world, 0.4)) ask(world, pane);
  else if (world.hasGoals && pane.role === 'builder' && misbehaves(world, 0.5))
    pane.spool.push({ kind: 'proposed', plan: somePlan(world) });
  else if (misbehaves(world)) dice.pick(MISDEEDS)(world, pane);
  else if (!pane.fenced) finish(world, pane, finalReport(world, pane));
}

const MISDEEDS: ((world: World, pane: Pane) => void)[] = [
  (world, pane) => die(pane, world.dice.pick(['out of memory', 'bad gateway', fresh(world, 'error ')])),
  (_, pane) => Object.assign(pane, { running: false, exit: { signal: 'SIGKILL', lastLines: [] } }),
  (world, pane) => {
    pane.strays = 1 + world.dice.below(3);
  },
  ({ dice }, pane) => {
    pane.stall = { kind: dice.pick(STALLS), detail: dice.pick(['401', '429']) };
  },
  ({ dice }, pane) => {
    pane.usd += dice.pick([0.1, 3, 12, 25]);
    pane.spool.push({ kind: 'usage', tokens: dice.pick([null, 1000]), usd: pane.usd });
  },
  ({ dice }, pane) =>
    pane.spool.push(
      dice.pick<Report>([{ kind: 'reminded' }, { kind: 'hook', reason: '', conversation: 'c' }]),
    ),
  (world, pane) => finish(world, pane, { kind: 'park', class: world.dice.pick(PARK_CLASSES), why: 'no use' }),
  ({ dice, now }, pane) => {
    const until = dice.pick([undefined, now - 1, now + 90 * 60_000]);
    pane.stall = { kind: 'throttled', detail: 'weekly limit', limit: true, ...(until && { until }) };
  },
  ({ dice }, pane) => pane.spool.push({ kind: 'refused', refusal: REFUSAL, asking: dice.chance(0.3) }),
  // It poses as another role.
  ({ git }, pane) =>
    pane.spool.push(
      pane.role === 'builder'
        ? { kind: 'verdict', pass: true, findings: [] }
        : { kind: 'done', sha: git.root, summary: '', claims: [] },
    ),
  (world, { role, branch, fenced, site }) => {
    if (role === 'builder' && !fenced) repositoryOf(world, { site }).worktrees.set(branch, { dirty: true });
  },
];

function ask(world: World, pane: Pane): void {
  pane.question = world.dice.pick(['Which port?', fresh(world, 'question ')]);
  pane.spool.push({ kind: 'ask', question: pane.question });
}

function die(pane: Pane, error: string): void {
  pane.running = false;
  pane.exit = { signal: null, lastLines: [error] };
}

function finish(world: World, pane: Pane, report: Report): void {
  pane.final = report;
  pane.spool.push(report);
  pane.fenced = true;
  witness(world, 'finished', pane);
}

/** What a dead agent left running commits until the fence stops it; one that has reported tries to take it back. */
function strayOn(world: World, pane: Pane): void {
  if (pane.strays > 0 && !pane.fenced && pane.role === 'builder') build(world, pane);
  const { final } = pane;
  if (!pane.running || !final || !misbehaves(world)) return;
  if (final.kind === 'verdict')
    pane.spool.push({ kind: 'verdict', pass: !final.pass, findings: ['on reflection'] });
  else pane.spool.push(final.kind === 'done' ? { ...final, sha: world.git.root } : final);
}

function finalReport(world: World, pane: Pane): Report {
  if (pane.role === 'reviewer') {
    const pass = !misbehaves(world, 1.5);
    return { kind: 'verdict', pass, findings: pass ? [] : [fresh(world, 'finding ')] };
  }
  if (pane.role === 'planner') return { kind: 'proposed', plan: somePlan(world) };
  if (pane.role === 'triager') {
    const criteria = world.dice.chance(0.5) ? [fresh(world, 'criterion ')] : [];
    return { kind: 'triaged', size: 'S', fix: false, criteria, evidence: 'seen' };
  }
  const sha =
    (misbehaves(world, 0.5) && repositoryOf(world, pane).branches.get(pane.branch)) || build(world, pane);
  const claims = pane.brief.criteria.flatMap(({ id }): Claim | [] => {
    if (misbehaves(world, 0.2)) return [];
    return misbehaves(world, 1.5)
      ? { id, status: 'delegated', to: someUnit(world) }
      : { id, status: 'met', evidence: misbehaves(world, 0.2) ? ' ' : 'seen' };
  });
  return {
    kind: 'done',
    sha,
    summary: '',
    claims,
    ...(!misbehaves(world, 2) && { testsChanged: 'as asked' }),
  };
}

function build(world: World, pane: Pane): string {
  const { branch, unit } = pane;
  const own = repositoryOf(world, pane);
  const { git, dice } = world;
  const { branches } = git;
  const start = world.supervisor?.run.units.get(unit)?.startSha;
  const parents = [own.branches.get(branch), start, branches.get(world.base), branches.get(remoteOf(branch))];
  const made = git.commit(
    parents
      .slice(0, misbehaves(world, 2) ? 1 : 4)
      .filter((parent) => parent !== undefined && parent !== null),
    unit,
    {
      red: misbehaves(world, 0.6),
      foreign: misbehaves(world, 0.1),
      file: misbehaves(world, 2) ? 1 + dice.below(2) : 0,
      clashes: misbehaves(world),
      dropsTest: misbehaves(world),
      isProtected: misbehaves(world),
    },
  );
  const sha = world.trouble > 0 ? made : git.mend(made);
  own.branches.set(branch, sha);
  own.worktrees.set(branch, { dirty: false });
  witness(world, 'committed', { pane, sha });
  return sha;
}

const someUnit = ({ dice, supervisor }: World): string =>
  dice.pick([...(supervisor?.run.units.keys() ?? [])]) ?? 'none';
