import type { Input } from '../../../src/core/inputs.ts';
import { branchOf, unitOf } from '../../../src/core/lookup.ts';
import type { Verification } from '../../../src/core/results.ts';
import { baseFor } from '../../../src/core/rules/incidents.ts';
import type { Unit } from '../../../src/core/state.ts';
import { witness } from '../promises/watch.ts';
import { isByHand } from './by-day.ts';
import { makeBatch, passes, passesOrHasPassed, tryClashes, tryMerge } from './checks.ts';
import { performGithub } from './github/effects.ts';
import { remoteOf } from './github/hub.ts';
import { salvage } from './hosts/salvage.ts';
import { repositoryOf, siteOf } from './hosts/sites.ts';
import { land } from './merges.ts';
import { close, launch } from './panes.ts';
import { feed, runOf } from './supervisor.ts';
import { type Job, misbehaves, type Work, type World } from './world.ts';

/** What the supervisor's effects do to the model, with a `yield` wherever the real one waits. */
export function* perform(world: World, job: Job): Work {
  const { effect } = job;
  const { git } = world;
  const run = runOf(world);
  const report = (input: Input) => void (job.calledOff || feed(world, input));
  const attempt = 'attempt' in effect ? run.live.get(effect.attempt) : undefined;
  switch (effect.type) {
    case 'launch':
      return attempt && (yield* launch(world, job, attempt));
    case 'close':
      return attempt && (yield* close(world, attempt));
    case 'tell':
      yield;
      return report({ type: 'told', attempt: effect.attempt });
    case 'verify': {
      const { unit: id, sha } = effect;
      const unit = run.units.get(id);
      if (!unit || job.calledOff) return;
      const result = verify(world, unit, sha);
      yield;
      const logs = effect.checks
        ? [{ command: 'test', ok: result.kind === 'passed', ms: 1, log: 'log' }]
        : [];
      return report({ type: 'verified', unit: id, sha, result, logs });
    }
    case 'check-base': {
      const { sha, checks, pauseMs } = effect;
      for (const until = world.awake + pauseMs; world.awake < until && !job.calledOff; ) yield 'blocked';
      yield;
      return report({
        type: 'base-checked',
        sha,
        checks,
        red: passes(world, sha) ? null : 'red',
        host: effect.host,
      });
    }
    case 'try-clashes': {
      if (job.calledOff) return;
      const clashes = tryClashes(world, effect);
      yield;
      return report({ type: 'clashes-tried', unit: effect.unit, clashes });
    }
    case 'make-batch': {
      const result = makeBatch(world, effect);
      yield;
      return report({ type: 'batch-made', batch: effect.batch, result });
    }
    case 'try-merge': {
      const result = tryMerge(world, job, effect);
      yield;
      return report({ type: 'merge-tried', batch: effect.batch, alone: effect.alone, result, logs: [] });
    }
    case 'land':
      return yield* land(world, effect.landing);
    case 'await-base':
      yield;
      while (world.baseCheckedOut && !job.calledOff) yield 'blocked';
      return report({ type: 'base-released' });
    case 'promote': {
      const main = git.branches.get('main') as string;
      const commit = git.commit([main, effect.sha]);
      const conflicts =
        git.conflict(main, effect.sha) ||
        (effect.checks !== null && !job.calledOff && !passesOrHasPassed(world, commit));
      yield;
      if (!conflicts && !git.contains(main, effect.sha)) git.branches.set('main', commit);
      yield;
      return report({
        type: 'promoted',
        seq: effect.seq,
        result: { kind: conflicts ? 'refused' : 'done', text: 'so' },
      });
    }
    case 'retire': {
      const branch = branchOf(run.dropped.get(effect.unit) ?? unitOf(run, effect.unit));
      const head = git.branches.get(branch);
      const safe = [run.baseSha, git.branches.get(remoteOf(branch)) ?? git.root];
      const { worktrees } = repositoryOf(world, { site: siteOf(world, effect.host) });
      const unsafe = worktrees.get(branch)?.dirty || (head && !safe.some((sha) => git.contains(sha, head)));
      const kept =
        worktrees.has(branch) && unsafe
          ? { why: 'it holds work that is found nowhere else', failed: false }
          : null;
      yield;
      if (!kept) {
        witness(world, 'removing', branch);
        worktrees.delete(branch);
      }
      yield;
      return report({ type: 'retired', unit: effect.unit, kept });
    }
    case 'salvage':
      return yield* salvage(world, job, effect.leftover);
    default:
      return yield* performGithub(world, job, effect);
  }
}

function verify(world: World, unit: Unit, sha: string): Verification {
  const { git } = world;
  const { checks, protect } = runOf(world).policy;
  const base = baseFor(runOf(world), unit);
  const head = git.branches.get(branchOf(unit));
  const failed = (finding: string): Verification => ({ kind: 'failed', findings: [finding] });
  witness(world, 'verifying', branchOf(unit));
  if (head && head !== sha) return { kind: 'moved', head, byHand: isByHand(world, unit, head) };
  if (!git.contains(sha, unit.startSha ?? base)) return failed('it does not descend from its start');
  const own = git.changes(sha, base);
  if (own.length === 0) return failed('it changes nothing of its own');
  if (own.some(({ foreign }) => foreign)) return failed('it has commits by another author');
  if (checks && misbehaves(world, 0.2)) return { kind: 'inconclusive', why: 'the check timed out' };
  const owed = unit.owesMerge;
  if (owed && git.contains(base, owed) && !git.contains(sha, owed)) return failed('it has not merged BASE');
  if (checks && !passesOrHasPassed(world, sha))
    return passes(world, base) ? failed('the check failed') : { kind: 'base-red', why: 'red' };
  witness(world, 'passed', { unit: unit.id, sha });
  const evidence = {
    commits: own.length,
    checks: checks ? 1 : 0,
    flaky: false,
    redFirst: null,
    ...(protect && own.some(({ isProtected }) => isProtected) && { protected: ['kept'] }),
  };
  const testChanges = checks
    ? own.flatMap(({ dropsTest, revision }) => (dropsTest ? `gone: ${revision}` : []))
    : [];
  return { kind: 'passed', evidence, testChanges };
}
