import { type SpawnOptions, spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { failed } from '../core/problem.ts';
import type { UnitView } from '../core/view/types.ts';
import { takeHold } from '../panes/holds.ts';
import type { FleetPaths } from '../storage/paths.ts';
import { checkoutOf, placeOf, runHolding } from './checkout.ts';
import { type Editor, editCommand, editorIn, overSsh, pathsIn } from './editors.ts';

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
  const editor = editorIn(process.env);
  if (unit.host) return openOnHost(fleet, unit, editor, lend, files);
  const place = await placeOf(fleet, unit);
  const argv = editCommand(editor, pathsIn(place.cwd, editor, files));
  if (!editor.window) {
    requireSuccess(editor, await lend(() => runHolding(fleet, 'editor', argv, place)));
    return null;
  }
  await openWindow(editor, argv, place, (pid) =>
    takeHold(fleet.state, { pid, checkout: place.cwd, what: 'editor' }),
  );
  return `${unit.id} is open in ${editor.name}.`;
}

async function openOnHost(fleet: FleetPaths, unit: UnitView, editor: Editor, lend: Lend, files: string[]) {
  const { id, host } = unit;
  checkoutOf(unit);
  const { placeOnHost, runOnHost } = await import('./on-host.ts');
  if (!editor.window) {
    const status = await lend(() => runOnHost(fleet, id, { for: 'editor', line: editor.line, files }));
    if (status === 127)
      throw failed(`${host} has neither ${editor.name} nor an editor of its own.\nInstall one there.`);
    requireSuccess(editor, status);
    return null;
  }
  const { path, destination } = await placeOnHost(fleet, id);
  const args = destination && overSsh(editor, destination, pathsIn(path, editor, files));
  if (!args)
    throw failed(
      `The checkout of ${id} is on ${host}, at ${path}, where ${editor.name} cannot be sent.\nFor an editor in this terminal: VISUAL=vi panefleet open ${id}`,
    );
  await openWindow(editor, editCommand(editor, args), {});
  return `${id} is open in ${editor.name}, on ${host}.`;
}

async function openWindow(
  editor: Editor,
  [file, ...args]: [string, ...string[]],
  place: SpawnOptions,
  hold?: (pid: number) => Promise<unknown>,
): Promise<void> {
  const child = spawn(file, args, { ...place, detached: true, stdio: 'ignore' });
  const exit = once(child, 'exit');
  child.unref();
  if (child.pid) await hold?.(child.pid);
  const [status] = await Promise.race([exit, sleep(START_MS, [0])]);
  requireSuccess(editor, status);
}

function requireSuccess({ line }: Editor, status: number): void {
  if (status === 0) return;
  const what = status === 127 ? 'was not found' : `ended with status ${status}`;
  throw failed(`Your editor, ${line}, ${what}.\nTo choose another, set VISUAL or EDITOR.`);
}
