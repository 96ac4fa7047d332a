import { looksAtGit } from '../../../src/core/command-traits.ts';
import type { PreparedCommand } from '../../../src/core/inputs.ts';
import type { Unit } from '../../../src/core/state.ts';
import type { UnitState } from '../../../src/core/unit/states.ts';
import { PARK_CLASSES } from '../../../src/core/words.ts';
import { checkHeads } from './merges.ts';
import { observe } from './panes.ts';
import { boot, feed, reconcile, refresh, runOf, startRun } from './supervisor.ts';
import { REFUSAL } from './workers.ts';
import { fresh, type World } from './world.ts';

/** A command starts the supervisor if there is none, and meets the world as it is. */
export function sendCommand(world: World, make: (world: World) => PreparedCommand): boolean {
  if (!world.supervisor) boot(world);
  if (world.supervisor?.stopping) return false;
  const command = make(world);
  const named = 'units' in command ? command.units : 'unit' in command ? [command.unit] : [];
  for (const pane of world.panes.values())
    if (named.includes(pane.unit) && pane.spool.length > 0) observe(world, pane);
  if (looksAtGit(command)) checkHeads(world);
  refresh(world);
  if (command.type === 'stop' && world.supervisor) {
    world.supervisor.stopping = true;
    reconcile(world);
  }
  return feed(world, { type: 'command', command, by: 'person' });
}

const INTERRUPTIONS = [
  'close',
  'respawn',
  'edit',
  'drop',
  'park',
  'unpark',
  'approve',
  'reject',
  'grant',
  'reply',
] as const;

/** A command at the worst moment: for a unit whose pane is closing or asking, or whose merge is on its way. */
export function interrupt(world: World): void {
  const { dice } = world;
  const { live, units, landing } = runOf(world);
  const asker = [...live.values()].find(({ asked }) => asked);
  const queued = [...units.values()].find(({ github }) => github.pull?.queue);
  const closing = dice.pick([...live.values()].filter(({ end }) => end));
  const unit = queued?.id ?? landing?.merges.at(-1)?.unit ?? closing?.unit;
  if (asker) sendCommand(world, COMMANDS.answer);
  else if (unit) sendCommand(world, () => ({ ...COMMANDS[dice.pick(INTERRUPTIONS)](world), unit }));
}

export function init(world: World): void {
  if (!world.supervisor) boot(world);
  const { live, landing, baseSha } = runOf(world);
  if (live.size > 0 || landing || world.supervisor?.stopping) return;
  const local = world.dice.pick([baseSha, world.git.branches.get('main') as string]);
  startRun(world, world.delivery === 'local' ? local : (world.git.branches.get(world.base) as string));
}

/** Any command at any time: mostly on a unit for which it makes sense, often on one for which it does not. */
export const COMMANDS = {
  add(world) {
    const { dice } = world;
    const { units, dropped } = runOf(world);
    const criteria = () => (dice.chance(0.4) ? [fresh(world, 'criterion ')] : []);
    const used = dice.chance(0.1) ? some(world) : dice.chance(0.5) && dice.pick([...dropped.keys()]);
    const task = { ...newPrompt(world), given: criteria(), fix: false, verification: [] };
    const after = units.size > 0 && dice.chance(0.25) ? [some(world)] : [];
    return {
      type: 'add',
      unit: used || fresh(world, 'u'),
      agent: dice.pick([undefined, 'other']),
      after,
      task,
    };
  },
  edit: (world) => ({ type: 'edit', unit: some(world), task: newPrompt(world) }),
  drop: (world) => ({ type: 'drop', unit: some(world) }),
  dispatch(world) {
    const one = () => some(world, 'queued', 'stopped', 'rejected');
    return { type: 'dispatch', units: world.dice.chance(0.7) ? [one()] : [one(), one(), one()] };
  },
  close: (world) => ({ type: 'close', unit: some(world, 'building', 'reviewing', 'held', 'triaging') }),
  respawn: (world) => ({ type: 'respawn', unit: some(world, 'building', 'stopped', 'built', 'reviewing') }),
  answer(world) {
    const asker = [...runOf(world).live.values()].find(({ asked }) => asked)?.unit;
    return { type: 'answer', unit: asker ?? some(world, 'parked'), text: fresh(world, 'answer ') };
  },
  reply: (world) => ({
    type: 'reply',
    unit: some(world, 'built', 'reviewing', 'reviewed', 'merging', 'parked'),
    text: fresh(world, 'wish '),
  }),
  reopen: (world) => ({ type: 'reopen', unit: some(world, 'built', 'reviewing', 'reviewed') }),
  allow: (world) => ({
    type: 'allow',
    refusals: [REFUSAL],
    unit: world.dice.pick([undefined, some(world, 'parked')]),
  }),
  land(world) {
    const unit = some(world, 'built', 'reviewing', 'reviewed');
    return { type: 'land', unit, sha: runOf(world).units.get(unit)?.head?.sha ?? world.git.root };
  },
  triage: (world) => ({ type: 'triage', units: world.dice.chance(0.5) ? [] : [some(world, 'queued')] }),
  review: (world) => ({ type: 'review', unit: some(world, 'built') }),
  merge: (world) => ({ type: 'merge', unit: some(world, 'reviewed', 'checking') }),
  approve(world) {
    const unit = some(world, 'built', 'reviewing');
    const head = world.dice.chance(0.9) && runOf(world).units.get(unit)?.head?.sha;
    return { type: 'approve', unit, sha: head || world.git.root };
  },
  reject: (world) => ({
    type: 'reject',
    unit: some(world, 'built', 'reviewed', 'merging'),
    findings: ['no'],
  }),
  grant: (world) => ({ type: 'grant', unit: some(world, 'parked'), why: 'worth it' }),
  park: (world) => ({
    type: 'park',
    unit: some(world),
    class: world.dice.pick(PARK_CLASSES),
    why: 'decided',
  }),
  unpark: (world) => ({ type: 'unpark', unit: some(world, 'parked') }),
  ack: (world) => ({ type: 'ack', incident: world.dice.pick([undefined, runOf(world).incidents[0]?.id]) }),
  autopilot: ({ dice }) => ({ type: 'autopilot', on: dice.chance(0.8) }),
  clean: () => ({ type: 'clean' }),
  sync: ({ git }) => ({ type: 'sync', branch: 'main', sha: git.branches.get('main') as string }),
  promote: () => ({ type: 'promote', into: 'main' }),
  stop: () => ({ type: 'stop' }),
  resume: () => ({ type: 'resume' }),
} satisfies Record<string, (world: World) => PreparedCommand>;

export function some(world: World, ...states: UnitState[]): string {
  const { dice } = world;
  const units = [...runOf(world).units.values()];
  const fitting = dice.chance(0.75) ? units.filter(({ state }: Unit) => states.includes(state)) : [];
  return (dice.pick(fitting) ?? dice.pick(units))?.id ?? 'none';
}

const newPrompt = (world: World) => ({
  prompt: fresh(world, 'prompt '),
  title: 'a task',
  listed: world.dice.chance(0.4) ? [fresh(world, 'criterion ')] : [],
});
