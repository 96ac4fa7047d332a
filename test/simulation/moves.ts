import { isUnreachable } from '../../src/core/hosts/lookup.ts';
import { branchOf } from '../../src/core/lookup.ts';
import { commitByHand } from './model/by-day.ts';
import { grind } from './model/github/hub.ts';
import { GITHUB_MOVES } from './model/github/others.ts';
import { GOAL_MOVES } from './model/goals.ts';
import { noticeLinks } from './model/hosts/links.ts';
import { HOST_MOVES } from './model/hosts/moves.ts';
import { someHosts } from './model/hosts/sites.ts';
import { checkHeads, compareHeads } from './model/merges.ts';
import { observe, observeAll } from './model/panes.ts';
import { COMMANDS, init, interrupt, sendCommand, some } from './model/person.ts';
import { someCap, somePolicy } from './model/setup.ts';
import { boot, crash, feed, refresh, runOf, work } from './model/supervisor.ts';
import { act } from './model/workers.ts';
import type { Pane, Supervisor, World } from './model/world.ts';
import { witness } from './promises/watch.ts';
export const MINUTE = 60_000;

type Move = (world: World) => unknown;

const supervised =
  (move: (world: World, supervisor: Supervisor) => unknown): Move =>
  (world) =>
    world.supervisor ? move(world, world.supervisor) : undefined;

const onPane =
  (move: (world: World, pane: Pane) => unknown): Move =>
  (world) =>
    world.panes.size > 0 && move(world, world.dice.pick([...world.panes.values()]));

const commands = Object.fromEntries(
  Object.entries(COMMANDS).map(([name, make]) => [name, (world: World) => sendCommand(world, make)]),
) as Record<keyof typeof COMMANDS, Move>;

/** Everything that can happen next. */
export const MOVES = {
  ...commands,
  ...GITHUB_MOVES,
  ...HOST_MOVES,
  ...GOAL_MOVES,
  grind,
  init,
  effect: supervised(
    (world, { lanes }) => lanes.size > 0 && work(world, world.dice.pick([...lanes.values()])),
  ),
  wholeEffect: supervised((world, { lanes }) => {
    const job = world.dice.pick([...lanes.values()]);
    while (job && work(world, job));
  }),
  interrupt: supervised(interrupt),
  everything: supervised(everything),
  worker: onPane(act),
  watcher: onPane((world, pane) => world.supervisor && observe(world, pane)),
  refresh: supervised(refresh),
  look: supervised((world, supervisor) => {
    supervisor.look ??= compareHeads(world);
    if (supervisor.look.next().done) supervisor.look = null;
  }),
  boot: (world) => world.supervisor ?? boot(world),
  crash,
  killTmux,
  killPane: onPane((_, pane) => Object.assign(pane, { listed: false, running: false })),
  time: (world) => passTime(world, world.dice.pick([0.1, 1, 16, 31, 61, 125]) * MINUTE),
  sleep: supervised((world, supervisor) => {
    world.now += 600 * MINUTE;
    supervisor.sleptMs += 600 * MINUTE;
  }),
  setClockBack: supervised((world) => {
    world.now -= 300 * MINUTE;
    feed(world, { type: 'clock-jumped', ms: -300 * MINUTE });
  }),
  header(world) {
    world.header = world.dice.chance(0.15) ? null : someCap(world.dice);
  },
  config(world) {
    world.policy = { ...somePolicy(world.dice), ...(world.farm.isUsed && someHosts(world.dice)) };
  },
  outage({ dice, outages }) {
    if (outages.size > 0) outages.clear();
    else outages.set(dice.pick(['maker', 'critic']), 'please log in');
  },
  service(world) {
    world.serviceDown = !world.serviceDown;
  },
  /** Reports come twice, out of order, and from attempts that were closed long ago. */
  jumble: onPane(({ dice }, { spool, final }) => {
    if (!final) spool.reverse();
    if (spool.length > 0) spool.push(dice.pick(spool));
  }),
  lateReport: supervised((world, { run }) => {
    const closed = run.units.get(some(world))?.attempts.filter(({ closedAt }) => closedAt !== null);
    const { key, end } = world.dice.pick(closed ?? []) ?? {};
    const report =
      end?.kind === 'reported' ? end.report : { kind: 'verdict' as const, pass: true, findings: [] };
    if (key) feed(world, { type: 'reported', attempt: key, report });
  }),
  moveBranch: supervised((world) => {
    const unit = runOf(world).units.get(
      some(world, 'verifying', 'built', 'reviewing', 'reviewed', 'merging'),
    );
    if (unit && unit.worktree !== 'none') moveRef(world, branchOf(unit), unit.id, unit.verdicts[0]?.sha);
  }),
  commitByHand: supervised((world, { run }) => {
    const unit = run.units.get(some(world, 'built', 'reviewing', 'merging', 'rejected', 'stopped', 'parked'));
    if (unit) commitByHand(world, unit);
  }),
  attach: onPane((world, { key }) => {
    const attempt = world.supervisor?.run.live.get(key);
    if (attempt?.pane && !isUnreachable(runOf(world), attempt))
      feed(world, { type: 'attended', attempt: key, on: !attempt.attached });
  }),
  moveBase: (world) =>
    world.delivery === 'local' && moveRef(world, world.base, 'outsider', world.supervisor?.run.baseSha),
  moveMain: ({ git, named }) =>
    git.branches.set('main', git.commit([git.branches.get('main') as string], `m${named}`)),
  checkOutBase(world) {
    world.baseCheckedOut = !world.baseCheckedOut;
  },
} satisfies Record<string, Move>;

export type MoveName = keyof typeof MOVES;

/** Every effect, worker and watcher gets a turn. */
export function everything(world: World): void {
  refresh(world);
  noticeLinks(world);
  checkHeads(world);
  for (const job of [...(world.supervisor?.lanes.values() ?? [])]) while (work(world, job));
  for (const pane of world.panes.values()) act(world, pane);
  observeAll(world);
  grind(world);
}

/** Minutes do not go by without the watchers of a running supervisor seeing what there is to see. */
export function passTime(world: World, ms: number): void {
  if (world.supervisor) noticeLinks(world);
  if (world.supervisor) observeAll(world);
  witness(world, 'passing', ms);
  world.now += ms;
  world.awake += ms;
  if (world.supervisor) feed(world, { type: 'tick' });
}

/** The supervisor lives in the server. What ignores a hang-up lives on. */
export function killTmux(world: World): void {
  crash(world);
  for (const pane of world.panes.values()) if (!pane.site) pane.listed = pane.running = false;
}

/** Someone commits on a branch, resets it or deletes it. */
function moveRef(world: World, branch: string, owner: string, earlier?: string): void {
  const { git, dice } = world;
  const head = git.branches.get(branch);
  world.handMade.delete(branch);
  if (head && dice.chance(0.6))
    git.branches.set(branch, git.commit([head], owner, { red: dice.chance(0.15) }));
  else if (dice.chance(0.75)) git.branches.set(branch, dice.pick([earlier ?? git.root, git.root]));
  else git.branches.delete(branch);
}
