import { unitOf } from '../../core/lookup.ts';
import type { Trial } from '../../core/queue/effects.ts';
import type { Entry } from '../../core/queue/events.ts';
import { mergeAdvice } from '../../core/queue/races.ts';
import { tipOf } from '../../core/queue/state.ts';
import { describeFailure } from '../../core/ran.ts';
import type { MergeTrial } from '../../core/results.ts';
import type { Unit } from '../../core/state.ts';
import { failedIn, lostTests, type Test, titleOf } from '../../core/tests/names.ts';
import { counted } from '../../core/text.ts';
import { askGit } from '../../git/run.ts';
import type { Job } from '../context.ts';
import { keepFailure, keepPass, knownTests, remember, runOrReuse } from './check-run.ts';
import { judge } from './checks.ts';
import { describeLoss } from './integrity.ts';
import { environmentOf } from './pass-key.ts';

const MERGED = 'merged with BASE: ';

/** Checks the last merge of a batch. BASE does not move yet. */
export async function tryMerge(job: Job, trial: Trial): Promise<MergeTrial> {
  if (tipOf(trial) === trial.onto) return { kind: 'ready' };
  const last = trial.entries.at(-1)?.unit;
  const name = last ? `${last}+merge` : 'run+sync';
  return trial.alone ? tryAlone(job, trial, name) : tryTogether(job, trial, name);
}

/** One entry on BASE, for as long as it takes to tell whose a failure is. */
async function tryAlone(job: Job, { entries, commits, onto }: Trial, name: string): Promise<MergeTrial> {
  const { run } = job.store;
  const sha = tipOf({ commits, onto });
  const [unit = null] = unitsOf(job, entries);
  const advice = mergeAdvice(run, onto);
  const result = await judge(job, { sha, unit, name, label: MERGED }, onto);
  if (result.kind === 'failed')
    return {
      kind: 'failed',
      findings: result.findings.map((each) => `merged with ${run.base}, ${each}\n${advice}`),
    };
  if (result.kind !== 'passed') return result;

  const { checks, tests, flake } = result;
  const [entry] = entries;
  const hidden = unit && entry && tests.length > 0 ? await hiddenBy(job, entry, onto, tests) : [];
  if (hidden.length > 0) {
    const finding = `merged with ${run.base}, tests that it has gained no longer run: ${hidden.slice(0, 20).join('; ')}`;
    return { kind: 'failed', findings: [finding + advice], lacks: onto };
  }
  if (checks > 0 && flake) await remember(job, sha, tests);
  return { kind: 'ready', flake };
}

/** One run, in each environment that the units were asked for in. Any doubt makes it red, and halving does the rest. */
async function tryTogether(job: Job, trial: Trial, name: string): Promise<MergeTrial> {
  const { baseSha, queue } = job.store.run;
  const place = queue.batches.findIndex(({ id }) => id === trial.batch);
  const unlanded = queue.batches.slice(0, place + 1).flatMap(({ entries }) => entries);
  const units = unitsOf(job, trial.entries);
  const groups = new Map<string, Unit[]>(units.length > 0 ? [] : [['', []]]);
  for (const unit of units) {
    const env = environmentOf(job, unit.id);
    groups.set(env, [...(groups.get(env) ?? []), unit]);
  }
  const label = units.length > 1 ? `in a batch of ${counted(units.length, 'unit')}: ` : MERGED;
  for (const group of groups.values()) {
    const own = [...new Set(group.flatMap(({ task }) => task.verification))];
    if (trial.checks === null && own.length === 0) continue;
    const outcome = await runOrReuse(job, {
      sha: tipOf(trial),
      unit: group.at(-1) ?? null,
      name,
      label,
      own,
    });
    const { failure, tests } = outcome;
    if (failure) {
      keepFailure(outcome);
      return { kind: 'failed', findings: [describeFailure(failure, failedIn(tests).map(titleOf))] };
    }
    await keepPass(job, outcome);
    for (const entry of tests.length > 0 ? unlanded : []) {
      const [doubt] = await hiddenBy(job, entry, baseSha, tests, true);
      if (doubt) return { kind: 'failed', findings: [`a test does not run in it: ${doubt}`] };
    }
  }
  return { kind: 'ready' };
}

/**
 * The tests that BASE gained since a head was verified, and that do not pass once it is merged. Merged one by one, the
 * head's own would be BASE's for the next unit, so among others those are held to `ownToo`.
 */
async function hiddenBy(
  job: Job,
  { sha }: Entry,
  onto: string,
  merged: Test[],
  ownToo = false,
): Promise<string[]> {
  const parting = await askGit(job.paths.root, ['merge-base', '--', sha, onto]);
  if (!parting || (parting === onto && !ownToo)) return [];
  const [old = [], now = [], own] = await Promise.all(
    [parting, onto, sha].map((each) => knownTests(job, each)),
  );
  if (ownToo && !own) return ['the tests of one head are not known under these checks'];
  return (ownToo && own ? [now, own] : [now]).flatMap((tests) => {
    const gained = lostTests(tests, old).map(({ test }) => test);
    return lostTests(gained, merged).map(describeLoss);
  });
}

const unitsOf = ({ store }: Job, entries: Entry[]): Unit[] =>
  entries.flatMap(({ unit }) => (unit === null ? [] : unitOf(store.run, unit)));
