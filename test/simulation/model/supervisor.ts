import { decide } from '../../../src/core/decide.ts';
import { effectsDue } from '../../../src/core/effects.ts';
import type { Event, RunStarted } from '../../../src/core/events.ts';
import { evolve, newRun } from '../../../src/core/evolve/evolve.ts';
import type { Input } from '../../../src/core/inputs.ts';
import { Problem } from '../../../src/core/problem.ts';
import { changeLanes, effectId } from '../../../src/core/reconcile.ts';
import type { NewTask } from '../../../src/core/results.ts';
import { carryOver } from '../../../src/core/rules/carry-over.ts';
import type { Run } from '../../../src/core/state.ts';
import { beginStep } from '../../../src/core/step.ts';
import { Broken, witness } from '../promises/watch.ts';
import { perform } from './effects.ts';
import { forgetLinks, isSevered, overLink } from './hosts/links.ts';
import { compareHeads } from './merges.ts';
import { adopt } from './panes.ts';
import { fresh, type Job, markerOf, type Supervisor, type World } from './world.ts';

/** In steps. Those that poll repeat themselves after that. */
const LONGEST_EFFECT = 5;

/** For code that runs only inside a supervisor. */
export const runOf = (world: World): Run => (world.supervisor as Supervisor).run;

/** Puts an input to the real rules, journals what follows, and returns whether it was accepted. */
export function feed(world: World, input: Input): boolean {
  const supervisor = world.supervisor as Supervisor;
  const { sleptMs } = supervisor;
  supervisor.sleptMs = 0;
  if (sleptMs !== 0) feed(world, { type: 'clock-jumped', ms: sleptMs });

  const step = beginStep(supervisor.run, world.now);
  try {
    decide(step, input);
  } catch (error) {
    if (!(error instanceof Problem) || input.type !== 'command') throw error;
    if (step.events.length > 0) throw new Broken(10, `a refused ${input.command.type} changed the run`);
    world.trace?.(`  ${JSON.stringify(input.command)} refused: ${error.message.split('\n')[0]}`);
    return false;
  }
  const { events } = step;
  if (events.length > 0) {
    world.journal.push(JSON.stringify({ at: step.now, events }));
    world.trace?.(`  ${JSON.stringify(input)}`);
    for (const event of events) world.trace?.(`    ${JSON.stringify(event)}`);
  }
  for (const event of events)
    if (event.type === 'unit-added')
      witness(world, 'added', { unit: event.unit, task: taskIn(input, event) });
  for (const event of givesUp(input) ? events : [])
    if (event.type === 'attempt/closed') world.farm.givenUp.add(markerOf(step.run, { key: event.attempt }));
  witness(world, 'decided', { input, events, run: step.run });
  if (events.length > 0) reconcile(world);
  return true;
}

const givesUp = (input: Input): boolean =>
  (input.type === 'command' && input.command.type === 'give-up') ||
  (input.type === 'link-seen' && input.link.state === 'gone');

function taskIn(input: Input, { unit, task }: Extract<Event, { type: 'unit-added' }>): NewTask {
  if (input.type === 'command' && input.command.type === 'accept')
    return input.command.tasks.find(({ id }) => id === unit)?.task as NewTask;
  if (input.type === 'command' && input.command.type === 'add') return input.command.task;
  const issues = input.type === 'github/imported' ? input.issues : [];
  return issues.find(({ number }) => unit === `gh-${number}`)?.task ?? { ...task, listed: [], given: [] };
}

export function reconcile(world: World): void {
  const { run, lanes, stopping } = world.supervisor as Supervisor;
  const due = effectsDue(run).filter(({ type }) => !stopping || type === 'close' || type === 'land');
  const { callOff, start } = changeLanes(lanes, due);
  for (const job of callOff) job.calledOff = true;
  for (const job of lanes.values()) job.severed ||= isSevered(run, job);
  for (const effect of start) {
    const job = { id: effectId(effect), effect, calledOff: false, steps: 0 } as Job;
    job.work = overLink(world, job, perform(world, job));
    lanes.set(effect.lane, job);
  }
}

/** Takes an effect to its next point of waiting, and returns whether it could go on at once. */
export function work(world: World, job: Job): boolean {
  if (world.supervisor?.lanes.get(job.effect.lane) !== job) return false;
  const point = `${job.effect.type} ${job.steps}`;
  if (world.fragile.includes(job.effect.type) && job.steps <= LONGEST_EFFECT && !world.crashedAt.has(point)) {
    world.crashedAt.add(point);
    crash(world);
    boot(world);
    return false;
  }
  const { done, value } = job.work.next();
  job.steps++;
  if (done) {
    world.supervisor?.lanes.delete(job.effect.lane);
    reconcile(world);
  }
  return !done && value !== 'blocked';
}

/** Starts a supervisor from the journal alone, in the order that the real one does. */
export function boot(world: World): void {
  const run = replay(world.journal);
  world.supervisor = { run, lanes: new Map(), look: compareHeads(world), sleptMs: 0, stopping: false };
  witness(world, 'booted', run);
  feed(world, { type: 'github/watching' });
  forgetLinks(world);
  refresh(world);
  for (const attempt of [...run.live.values()]) if (!attempt.host) adopt(world, attempt);
  reconcile(world);
}

export function crash(world: World): void {
  const { supervisor } = world;
  if (!supervisor) return;
  for (const { effect, steps } of supervisor.lanes.values())
    world.reached.add(`crash ${steps === 0 ? 'before' : 'after'} ${effect.type}`);
  // The record of a sleep is lost with it, so that time counts as time awake.
  world.awake += supervisor.sleptMs;
  witness(world, 'crashed', supervisor.run);
  world.supervisor = null;
}

export function refresh(world: World): void {
  const { header, policy } = world;
  feed(world, header ? { type: 'cap-read', cap: header } : { type: 'cap-unreadable', why: 'WIP: lots' });
  feed(world, { type: 'config-read', policy, error: null });
}

/** `panefleet init`. */
export function startRun(world: World, baseSha: string): void {
  const { policy, delivery, header, now } = world;
  const old = world.supervisor?.run;
  const id = fresh(world, 'run');
  world.base = delivery === 'local' ? `${id}/integration` : 'origin/main';
  world.baseCheckedOut = false;
  world.git.branches.set(world.base, baseSha);
  world.header = header ?? { builders: 3, reviewers: 1, total: null };
  const place = {
    id,
    ledger: `${id}.md`,
    base: world.base,
    defaultBranch: delivery === 'local' ? 'main' : world.base,
    forkPoint: baseSha,
  };
  const start = { ...place, t0: '', source: 'manual', delivery };
  const started: RunStarted = { type: 'run-started', start, policy, cap: world.header, baseSha };
  const step = beginStep(newRun(started, now), now);
  const lacks = [...(old?.units.values() ?? [])].filter(
    ({ mergeCommit }) => mergeCommit && !world.git.contains(baseSha, mergeCommit),
  );
  if (old)
    carryOver(
      step,
      old,
      lacks.map(({ id }) => id),
    );
  world.journal = [JSON.stringify({ at: now, started }), JSON.stringify({ at: now, events: step.events })];
  witness(world, 'began', { old, run: step.run });
  boot(world);
}

export function replay(journal: string[]): Run {
  const [first, ...entries] = journal.map((line) => JSON.parse(line));
  const run = newRun(first.started, first.at);
  for (const { at, events } of entries) for (const event of events) evolve(run, event, at);
  return run;
}
