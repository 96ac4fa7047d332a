import { type ChildProcess, type SpawnOptions, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeSync } from 'node:fs';
import { type AddressInfo, connect, createServer, type Server } from 'node:net';
import { constants } from 'node:os';
import { dirname, join } from 'node:path';
import type { Refusal } from '../../core/reports.ts';
import { refusalText } from '../../core/sandbox/explain.ts';
import { localServers } from '../../core/sandbox/hosts.ts';
import type { Env } from '../../core/words.ts';
import { attemptFolder, spool } from '../../protocol/attempt-folder.ts';
import { type Gate, NODE_VARIABLES } from './gate.ts';

// `gate.cjs SETTINGS ARGUMENTS` runs twice. On Linux the sandbox has a network of its own with nothing in it.
// The run inside listens there, and hands its sockets to the run outside, which answers on them.

const INSIDE = '--inside';
/** What a terminal sends reaches the command by itself, and is the command's to answer. */
const FROM_TERMINAL = ['SIGINT', 'SIGQUIT', 'SIGHUP'];
const LOCAL = 'localhost,127.0.0.1,::1';

const [script = '', file = '', ...args] = process.argv.slice(1);
const gate: Gate = JSON.parse(readFileSync(file, 'utf8'));
for (const signal of FROM_TERMINAL) process.on(signal, () => {});
void (args[0] === INSIDE ? inside(args.slice(1)) : outside());

async function outside(): Promise<void> {
  const argv = [...gate.sandbox, process.execPath, script, file, INSIDE, ...args];
  const child = run(['/bin/sh', '-c', 'trap "" INT QUIT HUP; exec "$@"', 'sh', ...argv], {
    stdio: [0, 1, 2, 'ipc'],
  });
  const loading = import('./proxy.ts');
  // Few programs print what a proxy answers, and one that has the screen must not be written over.
  const refusals = new Set<string>();
  process.on('exit', () => {
    for (const why of [...refusals].slice(0, 5)) writeSync(2, `panefleet: ${why}\n`);
  });
  function refused(refusal: Refusal): void {
    const why = refusalText(refusal);
    if (refusals.has(why)) return;
    refusals.add(why);
    try {
      spool(attemptFolder(gate.attempt), { kind: 'refused', refusal });
    } catch {
      // The command's other connections go on even if nobody hears of this one.
    }
  }
  child.on('message', async (place: number, listener: Server) => {
    const { makeProxy, splice } = await loading;
    const local = localServers(gate.hosts)[place];
    const server = local
      ? createServer({ allowHalfOpen: true }, (client) =>
          splice(client, connect({ host: local.name, port: local.port, allowHalfOpen: true })),
        )
      : makeProxy(gate.hosts, process.env as Env, refused);
    server.listen(listener, () => child.send('listening', () => {}));
  });
}

async function inside(rest: string[]): Promise<void> {
  // On macOS they are reached as they are.
  const locals = process.platform === 'linux' ? localServers(gate.hosts) : [];
  for (const [place, { name, port }] of locals.entries())
    await handOver(place, name === 'localhost' ? '127.0.0.1' : name, port).catch(() => {});
  const proxy = `http://127.0.0.1:${await handOver(-1, '127.0.0.1', 0)}`;
  process.disconnect();

  // A shell that the command starts must be the real one, and not the script that led here.
  const PATH = process.env.PATH?.split(':').filter((folder) => folder !== join(dirname(file), 'sandbox'));
  const env: NodeJS.ProcessEnv = { ...process.env, PATH: PATH?.join(':'), PANEFLEET_SANDBOX: '1' };
  for (const [name, value] of Object.entries({ http: proxy, https: proxy, all: proxy, no: LOCAL }))
    Object.assign(env, { [`${name}_proxy`]: value, [`${name.toUpperCase()}_PROXY`]: value });
  // These follow their own config first, or nothing else.
  Object.assign(env, { npm_config_proxy: proxy, npm_config_https_proxy: proxy, CARGO_HTTP_PROXY: proxy });
  Object.assign(env, { YARN_HTTP_PROXY: proxy, YARN_HTTPS_PROXY: proxy });
  for (const name of NODE_VARIABLES) {
    env[name] = env[`PANEFLEET_${name}`] || undefined;
    delete env[`PANEFLEET_${name}`];
  }
  run([...gate.argv, ...rest], { env, stdio: 'inherit' });
}

async function handOver(place: number, host: string, wanted: number): Promise<number> {
  const listener = createServer().listen(wanted, host);
  await once(listener, 'listening');
  const { port } = listener.address() as AddressInfo;
  process.send?.(place, listener);
  await once(process, 'message');
  listener.close();
  return port;
}

/** This process ends as the program does. */
function run([program = '', ...words]: string[], options: SpawnOptions): ChildProcess {
  return spawn(program, words, options)
    .on('exit', (status, signal) => process.exit(signal ? 128 + constants.signals[signal] : status))
    .on('error', (error) => {
      console.error(`${program} cannot start in the sandbox: ${error.message}`);
      process.exit(127);
    });
}
