import { existsSync, mkdirSync } from 'node:fs';
import type { Socket } from 'node:net';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { failed } from '../../core/problem.ts';
import type { Env } from '../../core/words.ts';
import { textOf } from '../../files/if-there.ts';
import { execOwnNode, LEAN } from '../../files/own-node.ts';
import { git } from '../../git/run.ts';
import { checkGit } from '../../git/version.ts';
import { checkTmux } from '../../panes/client.ts';
import { startServer } from '../../panes/server.ts';
import { tryConnect } from '../../protocol/connect.ts';
import { mendServer, requirePrivate } from '../../protocol/server-record.ts';
import type { FleetPaths } from '../../storage/paths.ts';
import type { HostFacts } from '../interface.ts';
import type { Terms } from '../requests.ts';
import { GREETING, readLineFrom } from '../wire.ts';
import { requireUnoccupied } from './occupant.ts';

/** A relay's first line to the daemon, which answers with a line of its own or makes way. */
export type Opening = Terms & { build: string; env: Env; versions: HostFacts['versions'] };

const PATIENCE_MS = 45_000;
const RESTART_EVERY_MS = 400;

/** Joins the link's stdio to the daemon, which it starts if none runs. It holds nothing, and ends with either. */
export async function relay(paths: FleetPaths, place: string, terms: Terms): Promise<void> {
  const [gitVersion, tmux] = await Promise.all([checkGit(), checkTmux()]);
  if (!existsSync(join(paths.commonDir, 'objects')))
    await git(paths.root, ['init', '--quiet', `--object-format=${terms.objectFormat}`]);
  mkdirSync(join(paths.root, terms.folder), { recursive: true });
  const versions = { node: process.versions.node, git: gitVersion, tmux };
  const build = basename(import.meta.dirname);
  const socket = await reachDaemon(paths, place, { ...terms, build, env: process.env as Env, versions });
  console.log(`\n${GREETING} ready`);
  process.stdout.on('error', () => process.exit(0));
  process.stdin.pipe(socket).pipe(process.stdout);
  socket.on('close', () => process.stdout.write('', () => process.exit(0)));
}

async function reachDaemon(paths: FleetPaths, place: string, opening: Opening): Promise<Socket> {
  requirePrivate(paths.sockets);
  const deadline = performance.now() + PATIENCE_MS;
  for (let next = 0; performance.now() < deadline; await sleep(10)) {
    const socket = await tryConnect(paths);
    socket?.write(`${JSON.stringify(opening)}\n`);
    if (socket && (await readLineFrom(socket)) !== null) return socket;
    if (socket || performance.now() < next) continue;
    await startDaemon(paths, place, opening);
    next = performance.now() + RESTART_EVERY_MS;
  }
  const lastWords = textOf(paths.log).trim().split('\n').at(-1);
  throw failed(`panefleet does not start there. ${lastWords}\nIts log: ${paths.log}`);
}

async function startDaemon(paths: FleetPaths, place: string, { folder }: Terms): Promise<void> {
  const server = await mendServer(paths);
  if (!server) requireUnoccupied(paths);
  if (server?.isEstranged)
    throw failed(
      `tmux was upgraded there, and the old one is gone.\nEnd its server there: kill ${server.pid}`,
    );
  const programs = ['launch.cjs', 'host.cjs'].map((name) => join(import.meta.dirname, name));
  const argv = ['/bin/sh', '-c', execOwnNode([...LEAN, ...programs, place, 'serve', folder])];
  const env = { ...process.env, NODE_OPTIONS: undefined };
  await startServer(paths.tmuxSocket, { argv, cwd: '/', env, log: paths.log }, server !== null);
}
