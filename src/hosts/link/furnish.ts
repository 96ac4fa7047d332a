import { lstatSync, readdirSync, readFileSync, readlinkSync, type Stats, statSync } from 'node:fs';
import { isAbsolute, join, normalize } from 'node:path';
import { refused } from '../../core/problem.ts';
import { serially } from '../../core/serially.ts';
import { textOf } from '../../files/if-there.ts';
import { checkCopySources } from '../../git/copies.ts';
import { gitIdentity } from '../../git/identity.ts';
import { askGit } from '../../git/run.ts';
import type { RemoteOptions } from '../interface.ts';
import type { Carried, Given } from '../requests.ts';
import { GITHUB_TOKEN } from '../travelling.ts';
import type { Connection, Link } from './link.ts';

const MOST_MB = 32;
const MOST_FILES = 10_000;

/** Gives the host's repository what the user's has beside its commits. Nothing is sent while nothing has changed. */
export function furnisher(link: Link, { paths, name, secrets }: RemoteOptions) {
  const sent = new WeakMap<Connection, Map<string, string>>();

  async function whenChanged(what: string, stamp: unknown, send: (ask: Connection['ask']) => Promise<void>) {
    const connection = await link.connection();
    const stamps = sent.get(connection) ?? new Map();
    sent.set(connection, stamps);
    await serially(`${what} of ${name} ${connection.state}`, async () => {
      if (stamps.get(what) !== JSON.stringify(stamp)) await send(connection.ask);
      stamps.set(what, JSON.stringify(stamp));
    });
  }

  async function giveSettings({ env }: Given): Promise<void> {
    const [identity, hooks] = await Promise.all([
      gitIdentity(paths.root, env).catch(() => null),
      askGit(paths.root, ['config', '--type=path', 'core.hooksPath'], { env }),
    ]);
    // Hooks that lie in the checkout travel with its commits, or are made by its setup.
    const hooksPath = hooks && !isAbsolute(hooks) && !normalize(hooks).startsWith('../') ? hooks : null;
    const settings = { identity, hooksPath, exclude: textOf(join(paths.commonDir, 'info', 'exclude')) };
    await whenChanged('settings', settings, (ask) => ask('takeSettings', settings));
  }

  async function giveFiles({ config }: Given): Promise<void> {
    const copy = secrets ? config.copy : [];
    checkCopySources(paths, copy);
    const found = filesOf(paths.root, copy, name);
    const stamp = found.map(({ path, stats }) => [path, stats.size, stats.ctimeMs]);
    await whenChanged('files', stamp, (ask) => ask('takeFiles', { files: found.map(carried) }));
  }

  function carried({ path, stats }: Found): Carried {
    const file = join(paths.root, path);
    if (stats.isSymbolicLink()) return { path, mode: 0, data: readlinkSync(file), isLink: true };
    const bytes = readFileSync(file);
    if (GITHUB_TOKEN.test(bytes.toString('latin1')))
      throw refused(
        `${path} holds a GitHub token, and none goes to a host.\nTake it out of the file, or take "secrets" from the host ${name}.`,
      );
    return { path, mode: stats.mode & 0o777, data: bytes.toString('base64'), isLink: false };
  }

  return (given: Given): Promise<unknown> => Promise.all([giveSettings(given), giveFiles(given)]);
}

type Found = { path: string; stats: Stats };

function filesOf(root: string, copy: string[], host: string): Found[] {
  // A link that is named itself is followed, as it is for a checkout here.
  const found = copy.map((entry) => ({ path: normalize(entry), stats: statSync(join(root, entry)) }));
  let bytes = 0;
  for (const { path, stats } of found) {
    for (const child of stats.isDirectory() ? readdirSync(join(root, path)) : [])
      found.push({ path: join(path, child), stats: lstatSync(join(root, path, child)) });
    bytes += stats.isFile() ? stats.size : 0;
    if (bytes > MOST_MB * 1024 * 1024 || found.length > MOST_FILES)
      throw refused(
        `"copy" names more than the ${MOST_MB} MB or ${MOST_FILES} files that go to the host ${host}.\nLet "setup" make what is large.`,
      );
  }
  return found.filter(({ stats }) => stats.isFile() || stats.isSymbolicLink());
}
