import { existsSync, readdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { basename, delimiter, dirname, isAbsolute, join } from 'node:path';
import { isWithin } from '../core/paths.ts';
import { shellQuote } from '../core/text.ts';
import type { Env } from '../core/words.ts';
import { pathsIn } from '../files/if-there.ts';

/** `root` is the user's checkout, `fleet` the folder of all of ours, and `checkout` the one that is to be seen, with the project in its `folder`. */
export type Places = { root: string; commonDir: string; fleet: string; checkout: string; folder?: string };

export type Fleet = Pick<Places, 'root' | 'commonDir' | 'folder'> & { checkouts(run: string): string };

export const placesOf = ({ root, commonDir, folder, checkouts }: Fleet, checkout: string): Places => ({
  root,
  commonDir,
  folder,
  fleet: checkouts(''),
  checkout,
});

const PYTHON_FILES = ['pyproject.toml', 'setup.py', 'setup.cfg', 'requirements.txt', 'pytest.ini', 'tox.ini'];
const NEVER_MOVED = /^(HOME|TMPDIR|XDG_\w+|SSH_AUTH_SOCK|OLDPWD)$/;

/** The environment with all that leads into the user's checkout leading into this one instead. `venv` is its `leakingVenv`. */
export function environmentFor(given: Env, places: Places, venv = leakingVenv(given, places)): Env {
  const env = { ...given };
  const project = join(places.checkout, places.folder ?? '');
  const own = join(project, '.venv');
  for (const [name, value] of Object.entries(given)) {
    if (NEVER_MOVED.test(name) || !value.includes('/')) continue;
    const move = (path: string) =>
      venv && isWithin(path, venv) ? own + path.slice(venv.length) : moved(path, given, places);
    // A whole entry of a list, which may hold spaces; or a path among options, as in NODE_OPTIONS.
    env[name] = value
      .split(delimiter)
      .map((entry) => (isAbsolute(entry) ? move(entry) : entry.replace(/(?<=[\s="']|^-\w)\/[^\s"']+/g, move)))
      .join(delimiter);
  }
  // Whatever virtualenv a setup makes comes before any Python of the user's.
  if (isPython(project, given)) env.PATH = [join(own, 'bin'), env.PATH ?? '/usr/bin:/bin'].join(delimiter);
  return env;
}

export const isPython = (checkout: string, env: Env): boolean =>
  Boolean(env.VIRTUAL_ENV) || PYTHON_FILES.some((name) => existsSync(join(checkout, name)));

function moved(path: string, env: Env, { root, commonDir, checkout }: Places): string {
  const real = realOf(path);
  if (!isWithin(real, root) || isWithin(real, commonDir) || isWithin(real, checkout)) return path;
  const there = checkout + real.slice(root.length);
  // Where the home folder is the repository, most of what lies in it is no part of the project.
  return isWithin(realOf(env.HOME ?? '/'), root) && !existsSync(there) ? path : there;
}

/** The active virtualenv, if it lies in the user's checkout or has that installed. */
export function leakingVenv(env: Env, places: Places): string | null {
  const onPath = (env.PATH ?? '')
    .split(delimiter)
    .filter(isAbsolute)
    .map((folder) => dirname(folder));
  const venv = env.VIRTUAL_ENV ?? onPath.find((folder) => existsSync(join(folder, 'pyvenv.cfg')));
  if (!venv || moved(venv, env, places) !== venv) return venv ?? null;
  const links = pathsIn(join(venv, 'lib'))
    .flatMap((python) => pathsIn(join(python, 'site-packages')))
    .filter((file) => /\.(pth|egg-link)$|editable.*\.py$/.test(basename(file)));
  const paths = links.flatMap((file) => readFileSync(file, 'utf8').match(/(?<=^|['"])\/[^'"\r\n]*/gm) ?? []);
  return paths.some((path) => moved(path, env, places) !== path) ? venv : null;
}

/** `npm link` and the like put links to the user's checkout on PATH. Scripts in `folder` go before them. */
export function withoutLinkedPrograms(env: Env, places: Places, folder: string): Env {
  const folders = new Set((env.PATH ?? '').split(delimiter).filter(isAbsolute).map(realOf));
  const seen = new Set<string>();
  let shadows = false;
  for (const from of folders) {
    // Only the system's package manager writes to these, and they hold thousands of links.
    if (/^(\/usr)?\/s?bin$/.test(from) || !existsSync(from)) continue;
    for (const entry of entriesIn(from)) {
      const link = join(from, entry.name);
      const there = entry.isSymbolicLink() && !seen.has(entry.name) ? moved(link, env, places) : link;
      seen.add(entry.name);
      if (there === link) continue;
      writeFileSync(join(folder, entry.name), `#!/bin/sh\nexec ${shellQuote(there)} "$@"\n`, { mode: 0o700 });
      shadows = true;
    }
  }
  return shadows ? { ...env, PATH: [folder, env.PATH].join(delimiter) } : env;
}

function realOf(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return path;
  }
}

function entriesIn(folder: string) {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}
