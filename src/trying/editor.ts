import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { failed } from '../core/problem.ts';
import type { UnitView } from '../core/view/types.ts';
import { takeHold } from '../panes/holds.ts';
import type { FleetPaths } from '../storage/paths.ts';
import { placeOf, runHolding } from './checkout.ts';
import { type Editor, editCommand, editorIn } from './editors.ts';

/** Hands the terminal to a program for as long as that runs. */
export type Lend = (use: () => Promise<number>) => Promise<number>;

/** An editor that cannot start says so within this time. */
const START_MS = 500;

/** Opens a unit's checkout, or files in it. For an editor with a window, it returns at once, with what to say. */
export async function openEditor(
  fleet: FleetPaths,
  unit: UnitView,
  lend: Lend,
  files: string[] = [],
): Promise<string | null> {
  const place = await placeOf(fleet, unit);
  const editor = editorIn(process.env);
  const targets = files.length === 0 && editor.opensFolders ? ['.'] : files;
  const argv = editCommand(
    editor,
    targets.map((file) => resolve(place.cwd, file)),
  );
  if (!editor.window) {
    requireSuccess(editor, await lend(() => runHolding(fleet, 'editor', argv, place)));
    return null;
  }

  const child = spawn(argv[0], argv.slice(1), { ...place, detached: true, stdio: 'ignore' });
  const exit = once(child, 'exit');
  child.unref();
  if (child.pid) await takeHold(fleet.state, { pid: child.pid, checkout: place.cwd, what: 'editor' });
  const [status] = await Promise.race([exit, sleep(START_MS, [0])]);
  requireSuccess(editor, status);
  return `${unit.id} is open in ${editor.name}.`;
}

function requireSuccess({ line }: Editor, status: number): void {
  if (status === 0) return;
  const what = status === 127 ? 'was not found' : `ended with status ${status}`;
  throw failed(`Your editor, ${line}, ${what}.\nTo choose another, set VISUAL or EDITOR.`);
}
