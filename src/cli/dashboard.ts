import { join } from 'node:path';
import { badInput } from '../core/problem.ts';
import type * as Dashboard from '../dashboard/main.tsx';
import { loadBundle } from '../files/bundles/load.ts';

/** The dashboard is a bundle of its own, so that no other command pays for React. */
export const loadDashboard = (): typeof Dashboard => loadBundle(join(import.meta.dirname, 'dashboard.cjs'));

export const hasTerminal = (): boolean => Boolean(process.stdin.isTTY && process.stdout.isTTY);

export function needTerminal(what: string, instead: string): void {
  if (hasTerminal()) return;
  throw badInput(
    `${what} needs a terminal, and its input or output is not one.\nWithout one: panefleet ${instead}`,
  );
}
