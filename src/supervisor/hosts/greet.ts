import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../core/problem.ts';

const AGAIN_MS = 5000;

type Greeting = { adopt(): Promise<unknown>; onAdopted(): void; onFailure(why: string): void };

/** Adopts what a link has come up to, trying until that works. Once `signal` says that the link changed, nothing more is told. */
export async function greet({ adopt, onAdopted, onFailure }: Greeting, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    try {
      await adopt();
      if (!signal.aborted) onAdopted();
      return;
    } catch (error) {
      if (!signal.aborted) onFailure(messageOf(error));
      await sleep(AGAIN_MS, undefined, { signal }).catch(() => {});
    }
  }
}
