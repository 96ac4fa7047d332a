import { refusalText } from '../../core/sandbox/explain.ts';
import { type AttemptFolder, readPresence, spool } from '../../protocol/attempt-folder.ts';
import { needOf } from './need.ts';
import type { Terms, Wish } from './terms.ts';

export type Permission = { behavior: 'allow' } | { behavior: 'deny'; message: string };

/** Answers in a person's place, and reports what it refuses. With `null` they are there, and are asked. */
export function answerWish(wish: Wish, terms: Terms, folder: AttemptFolder): Permission | null {
  const refusal = needOf(wish, terms, folder);
  if (!refusal) return { behavior: 'allow' };
  const asking = isAttended(terms, folder);
  spool(folder, { kind: 'refused', refusal, ...(asking && { asking }) });
  return asking ? null : { behavior: 'deny', message: refusalText(refusal) };
}

export function isAttended({ never }: Terms, folder: AttemptFolder): boolean {
  const { autopilot, attached } = readPresence(folder);
  return !never && (attached || !autopilot);
}
