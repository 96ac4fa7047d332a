import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { badInput } from '../core/problem.ts';
import type * as Dashboard from '../dashboard/main.tsx';

/** `import()`, as `loadBundle` hands it to a bundle. */
declare const importModule: (url: string) => Promise<typeof Dashboard>;

/** The dashboard is a bundle of its own, so that no other command pays for React. */
export const loadDashboard = (): Promise<typeof Dashboard> =>
  importModule(pathToFileURL(join(import.meta.dirname, 'dashboard.mjs')).href);

export const hasTerminal = (): boolean => Boolean(process.stdin.isTTY && process.stdout.isTTY);

export function needTerminal(what: string, instead: string): void {
  if (hasTerminal()) return;
  throw badInput(
    `${what} needs a terminal, and its input or output is not one.\nWithout one: panefleet ${instead}`,
  );
}
