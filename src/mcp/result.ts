import type { CallToolResult } from '@modelcontextprotocol/server';
import { messageOf, type Problem } from '../core/problem.ts';
import { plainText } from '../core/text.ts';
import { mask } from '../secrets/known.ts';
import type { Answer } from './tool.ts';

/** A model reads these, and a person who looks over its shoulder does not. */
const INVISIBLE = /\p{Default_Ignorable_Code_Point}/gu;

/** As JSON, so that no text can leave the field that says whose it is. Empty fields are left out. */
export const resultOf = (answer: Answer): CallToolResult => ({
  content: [
    { type: 'text', text: JSON.stringify(answer, (_, value) => (isEmpty(value) ? undefined : value)) },
  ],
  isError: answer.outcome === 'failed' || answer.outcome === 'refused',
});

/** The class of an error from another bundle is not ours, so it is known by its status. */
export const problemOf = (error: unknown): Answer => ({
  outcome: (error as Partial<Problem>).status === 3 ? 'refused' : 'failed',
  messageMayQuoteWorkers: shortened(messageOf(error), 2000),
});

/** Plain, masked, and at most so long. It is masked first, since half a secret would not be known. */
export function shortened(
  text: string | null | undefined,
  most: number,
  kept: 'start' | 'end' = 'start',
): string {
  const safe = mask(plainText(text ?? '').replace(INVISIBLE, '')).trim();
  if (safe.length <= most) return safe;
  const part = kept === 'start' ? `${safe.slice(0, most)}…` : `…${safe.slice(-most)}`;
  return part.replace(/\p{Cs}/gu, '');
}

const isEmpty = (value: unknown): boolean =>
  value === null || value === '' || (Array.isArray(value) && value.length === 0);
