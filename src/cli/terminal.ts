import { badInput } from '../core/problem.ts';
import type { JsonOption } from './output.ts';

export const hasTerminal = (): boolean => Boolean(process.stdin.isTTY && process.stdout.isTTY);

export function needTerminal(what: string, instead: string): void {
  if (hasTerminal()) return;
  throw badInput(
    `${what} needs a terminal, and its input or output is not one.\nWithout one: panefleet ${instead}`,
  );
}

/** Whether a person is there to answer. */
export const canAsk = ({ json }: JsonOption): boolean => !json && hasTerminal();

export async function saysYes(question: string): Promise<boolean> {
  const { createInterface } = await import('node:readline/promises');
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const answer = await terminal.question(`${question} [y/N] `).catch(() => '');
  terminal.close();
  return /^\s*y(es)?\s*$/i.test(answer);
}
