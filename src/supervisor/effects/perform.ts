import type { Effect } from '../../core/effects.ts';
import type { Input } from '../../core/inputs.ts';
import { unitOf } from '../../core/lookup.ts';
import { messageOf } from '../../core/problem.ts';
import type { Heads } from '../branches.ts';
import type { Context } from '../context.ts';
import { writeAnswers } from '../workers/folder.ts';
import type { Workers } from '../workers/workers.ts';
import { whyBaseIsRed } from './checks.ts';
import { closeAttempt } from './close.ts';
import { launchAttempt } from './launch.ts';
import { awaitBase, land, tryMerge } from './merge.ts';
import { retire } from './retire.ts';
import { givenRoom } from './room.ts';
import { verify } from './verify.ts';

export type Performer = Context & { workers: Workers; heads: Heads };

/** Carries out one effect and feeds its result back, unless it was called off on the way. */
export async function perform(context: Performer, effect: Effect, signal: AbortSignal): Promise<void> {
  const { store, paths } = context;
  const report = (input: Input) => signal.aborted || store.feed(input);
  const unsure = (error: unknown) => ({ kind: 'inconclusive', why: messageOf(error) }) as const;
  const failing = (error: unknown) => ({ result: unsure(error), logs: [] });
  const unlessFull = <Result>(step: () => Promise<Result>, hasFailed: (result: Result) => boolean) =>
    givenRoom(context, signal, step, hasFailed);

  if ('attempt' in effect) {
    const attempt = store.run.live.get(effect.attempt);
    if (!attempt) return;
    if (effect.type === 'close') return closeAttempt(context, attempt);
    if (effect.type === 'launch') {
      const why = await unlessFull(
        () => launchAttempt(context, attempt, signal).then(() => null, messageOf),
        Boolean,
      );
      return void (why !== null && report({ type: 'launch-failed', attempt: attempt.key, why }));
    }
    writeAnswers(paths, store.run, attempt);
    return void report({ type: 'told', attempt: attempt.key });
  }
  switch (effect.type) {
    case 'verify': {
      const { unit, sha } = effect;
      const found = await unlessFull(
        () => verify(context, unitOf(store.run, unit), sha, signal).catch(failing),
        isBad,
      );
      return void report({ type: 'verified', unit, sha, ...found });
    }
    case 'check-base': {
      const red = await unlessFull(() => whyBaseIsRed(context, effect.sha, signal).catch(messageOf), Boolean);
      return void report({ type: 'base-checked', checks: effect.checks, red });
    }
    case 'try-merge': {
      const { unit, sha, onto } = effect;
      const tried = await unlessFull(() => tryMerge(context, effect, signal).catch(failing), isBad);
      return void report({ type: 'merge-tried', unit, sha, onto, ...tried });
    }
    case 'land': {
      const result = await land(context, effect.landing).catch(unsure);
      store.feed({ type: 'landed', result });
      return result.kind === 'landed' ? undefined : context.heads.check();
    }
    case 'await-base':
      await awaitBase(context, signal);
      return void report({ type: 'base-released' });
    case 'retire':
      return void report({
        type: 'retired',
        unit: effect.unit,
        kept: await retire(context, effect.unit).catch(messageOf),
      });
    default:
      return (await import('../github/perform.ts')).performGithub(context, effect, signal);
  }
}

const isBad = ({ result }: { result: { kind: string } }): boolean =>
  result.kind === 'failed' || result.kind === 'inconclusive';
