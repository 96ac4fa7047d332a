import { setTimeout as sleep } from 'node:timers/promises';
import type { Effect } from '../../core/effects.ts';
import { on } from '../../core/hosts/names.ts';
import type { Input } from '../../core/inputs.ts';
import { branchOf, unitOf } from '../../core/lookup.ts';
import { messageOf } from '../../core/problem.ts';
import { noteSeen } from '../../git/mirror.ts';
import { refOf, worktreeRef } from '../context.ts';
import { unlessCutOff, workplaceOf } from '../hosts/lookup.ts';
import { salvage } from '../hosts/salvage.ts';
import { SetupFailure } from './checkout.ts';
import { whyBaseIsRed } from './checks.ts';
import { tryClashes } from './clashes.ts';
import { closeAttempt, type Performer } from './close.ts';
import { launchAttempt } from './launch.ts';
import { awaitRelease, land, makeBatch } from './merge.ts';
import { promoteBase } from './promote.ts';
import { givenRoom } from './room.ts';
import { tryMerge } from './trial.ts';
import { verify } from './verify.ts';

/** Carries out one effect and feeds its result back, unless it was called off on the way. */
export async function perform(context: Performer, effect: Effect): Promise<void> {
  const { store, settings, sites, signal, logs } = context;
  const report = (input: Input): void => void (signal.aborted || store.feed(input));
  const unsure = unlessCutOff((error) => ({ kind: 'inconclusive', why: messageOf(error) }) as const);

  const withRoom = <Result>(step: () => Promise<Result>) => givenRoom(context, step);
  const attempt = 'attempt' in effect ? store.run.live.get(effect.attempt) : undefined;

  // A merge may have brought other commands. If it has, that calls this effect off.
  if (effect.type === 'launch' || 'checks' in effect) {
    await settings.lookAt(store.run.baseSha);
    signal.throwIfAborted();
  }

  switch (effect.type) {
    case 'launch':
      if (!attempt) return;
      return withRoom(() => launchAttempt(context, attempt)).catch(
        unlessCutOff((error) =>
          report({
            type: 'launch-failed',
            attempt: attempt.key,
            why: messageOf(error),
            ...(error instanceof SetupFailure && { inSetup: true, log: error.log }),
          }),
        ),
      );
    case 'close':
      return attempt && closeAttempt(context, attempt);
    case 'tell':
      if (attempt)
        await (await workplaceOf(context, attempt))?.tell(
          refOf(context, attempt),
          unitOf(store.run, attempt.unit).answers,
        );
      return report({ type: 'told', attempt: effect.attempt });
    case 'verify': {
      const { unit, sha } = effect;
      const result = await withRoom(() => verify(context, unitOf(store.run, unit), sha)).catch(unsure);
      return report({ type: 'verified', unit, sha, result, logs });
    }
    case 'check-base': {
      const { sha, checks, tries, pauseMs } = effect;
      await sleep(pauseMs, undefined, { signal });
      const within = { unit: store.run.units.get(effect.for) ?? null, name: 'run' };
      const red = await withRoom(() => whyBaseIsRed(context, sha, within, tries === 0 ? 2 : 1)).catch(
        unlessCutOff(messageOf),
      );
      return report({ type: 'base-checked', sha, checks, red, ...on(effect.host) });
    }
    case 'try-clashes': {
      const { unit, sha, onto } = effect;
      // What git cannot tell now, the merge finds out.
      const none = { sha, onto, base: [], units: [] };
      const clashes = await tryClashes(context, effect).catch(() => none);
      return report({ type: 'clashes-tried', unit, clashes });
    }
    case 'make-batch': {
      const failure = (error: unknown) => effect.entries.map(() => unsure(error));
      const result = await makeBatch(context, effect).catch(failure);
      return report({ type: 'batch-made', batch: effect.batch, result });
    }
    case 'try-merge': {
      const { batch, alone } = effect;
      const result = await withRoom(() => tryMerge(context, effect)).catch(unsure);
      return report({ type: 'merge-tried', batch, alone, result, logs });
    }
    case 'land': {
      const result = await land(context, effect.landing).catch(unsure);
      store.feed({ type: 'landed', result });
      return result.kind === 'landed' ? undefined : context.heads.check();
    }
    case 'await-base':
      await awaitRelease(context);
      return report({ type: 'base-released' });
    case 'promote': {
      const failure = (error: unknown) => ({ kind: 'failed', text: messageOf(error) }) as const;
      const result = await withRoom(() => promoteBase(context, effect.sha)).catch(unlessCutOff(failure));
      return report({ type: 'promoted', seq: effect.seq, result });
    }
    case 'retire': {
      const { run } = store;
      const unit = run.dropped.get(effect.unit) ?? unitOf(run, effect.unit);
      // A head that is merged, or confirmed on the remote, is safe, though a squash leaves it in no branch.
      const safe = [run.baseSha, ...(unit.github.pull ? [unit.github.pull.pushed] : [])];
      if (unit.mergeCommit && unit.head) safe.push(unit.head.sha);
      // A pool's worktree has ended with its job.
      const workplace = sites.of(effect.host).lasting;
      if (!workplace) return report({ type: 'retired', unit: unit.id, kept: null });
      const kept = await workplace
        .retire({ ...worktreeRef(unit), safe, copy: settings.config().copy })
        .catch(unlessCutOff((error) => ({ why: messageOf(error), failed: false })));
      const text = !kept && (await workplace.setAside(worktreeRef(unit)));
      if (text) report({ type: 'noted', unit: unit.id, text });
      if (effect.host && !kept) await noteSeen(context.paths.root, branchOf(unit), null);
      return report({ type: 'retired', unit: unit.id, kept });
    }
    case 'salvage': {
      const { id } = effect.leftover;
      return salvage(context, effect.leftover).then(
        (ref) => report({ type: 'salvaged', id, ref }),
        unlessCutOff((error) => report({ type: 'salvage-failed', id, why: messageOf(error) })),
      );
    }
    default:
      return (await import('../github/perform.ts')).performGithub(context, effect, signal);
  }
}
