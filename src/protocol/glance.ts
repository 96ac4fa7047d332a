import { messageOf, Problem } from '../core/problem.ts';
import type { Answers, Query } from '../core/view/queries.ts';
import { isGone } from '../storage/fleet-list.ts';
import type { FleetPaths } from '../storage/paths.ts';
import { exchange } from './client.ts';
import { tryConnect } from './connect.ts';
import { storedAnswer } from './from-journal.ts';
import { GONE, SILENT, type Trouble, unreadable, versionTrouble } from './trouble.ts';

export type Glance<Value> = { answer: Value | null; trouble: Trouble | null };

/**
 * Asks a fleet without starting or upgrading its supervisor, and says what is wrong instead of throwing.
 * One that has not answered within `patienceMs` is read from its journal.
 */
export async function glance<Asked extends Query>(
  fleet: FleetPaths,
  asked: Asked,
  patienceMs: number,
): Promise<Glance<Answers[Asked['type']]>> {
  type Answer = Answers[Asked['type']] | null;
  const socket = await tryConnect(fleet);
  let trouble: Trouble | null = null;
  // Another fleet's journal may have kept this process busy, so an answer that has come meanwhile is read first.
  socket?.setTimeout(patienceMs, () =>
    setImmediate(() => {
      trouble = SILENT;
      socket.destroy();
    }),
  );
  const response = socket && (await exchange<Answer>(fleet, socket, { type: 'query', query: asked }));
  if (response) trouble = versionTrouble(response);
  if (response && 'value' in response && !trouble) return { answer: response.value, trouble };
  if (isGone(fleet)) return { answer: null, trouble: GONE };
  if (response && trouble?.kind !== 'older') return { answer: null, trouble };
  try {
    return { answer: storedAnswer(fleet, asked), trouble };
  } catch (error) {
    return { answer: null, trouble: trouble ?? unreadable(messageOf(error)) };
  }
}

/** The same for a caller that needs the answer. */
export async function glanceOrFail<Asked extends Query>(
  ...asking: Parameters<typeof glance<Asked>>
): Promise<Answers[Asked['type']] | null> {
  const { answer, trouble } = await glance(...asking);
  if (answer === null && trouble && trouble.kind !== 'silent' && trouble.kind !== 'older')
    throw new Problem(1, trouble.message);
  return answer;
}
