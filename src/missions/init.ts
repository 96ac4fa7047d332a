import { existsSync, mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { writeText } from './files.ts';
import { withLock } from './lock.ts';
import { readManifest } from './manifest.ts';
import { launcher, SCRIPTED_COMMANDS, withScripts } from './scripts.ts';
import { TEMPLATE, TEMPLATE_PATH } from './template.ts';

export type Initialised = {
  /** The files that were written; none when all was in place. */
  written: string[];
  added: string[];
  kept: string[];
  warning: string | null;
};

/** `self` is the path of the running binary. */
export function initMissions(checkout: string, self: string): Promise<Initialised> {
  const manifest = readManifest(checkout);
  const { command, portable } = launcher(checkout, self, process.env.PATH ?? '');
  const scripts = SCRIPTED_COMMANDS.map((name): [string, string] => [
    `swe:${name}`,
    `${command} mission ${name}`,
  ]);
  const missing = scripts.filter(([name]) => manifest && !manifest.scripts.has(name));
  mkdirSync(join(checkout, 'missions'), { recursive: true });

  return withLock(checkout, () => {
    const written: string[] = [];
    if (!existsSync(join(checkout, TEMPLATE_PATH))) {
      writeFileSync(join(checkout, TEMPLATE_PATH), TEMPLATE);
      written.push(TEMPLATE_PATH);
    }
    let warning = manifest
      ? null
      : 'There is no package.json, so no scripts were added. Use `panefleet mission` itself.';
    if (manifest && missing.length > 0) {
      writeText(
        checkout,
        relative(checkout, realpathSync(join(checkout, 'package.json'))),
        withScripts(manifest.saved, missing),
      );
      written.push('package.json');
      if (!portable)
        warning =
          'panefleet is not on PATH, so the scripts name its place on this machine. To share them, install it and have them call `panefleet`.';
    }
    const kept = scripts.map(([name]) => name).filter((name) => manifest?.scripts.has(name));
    return { written, added: missing.map(([name]) => name), kept, warning };
  });
}
