import type { Adjustments, SandboxSetting } from './settings.ts';

/**
 * What the config asks for an agent with that entry, or with none for `setup` and `checks`; `null` if it
 * asks for no sandbox. An entry's lists add to the run's.
 */
export function sandboxAsked(
  run: SandboxSetting,
  entry?: { command?: string[]; sandbox?: SandboxSetting },
): Adjustments | null {
  // Only its owner knows what a program of their own must write and reach.
  if (!(entry?.sandbox ?? (run && !entry?.command))) return null;
  const all = (key: keyof Adjustments) =>
    [run, entry?.sandbox].flatMap((setting) => (typeof setting === 'object' ? setting[key] : []));
  return { write: all('write'), read: all('read'), hide: all('hide'), hosts: all('hosts') };
}
