import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { expect, onTestFinished } from 'vitest';
import { killServer } from '../../src/panes/server.ts';
import { tryConnect } from '../../src/protocol/connect.ts';
import { onJsonLines } from '../../src/protocol/json-lines.ts';
import { lineFor } from '../../src/protocol/sender.ts';
import { fleetPaths } from '../../src/storage/paths.ts';
import { makeRepo } from './repo.ts';
import { openTerminal } from './terminal.ts';

export const BINARY = fileURLToPath(new URL('../../dist/panefleet.cjs', import.meta.url));
const AGENT = fileURLToPath(new URL('./scripted-agent.sh', import.meta.url));

/** An agent for panefleet.json that runs the shell lines given to `fleet.script`. */
export const scripted = (name = 'scripted') => ({ command: ['/bin/sh', AGENT, name] });

/**
 * A repository with a fleet on it, driven through the built binary. Its builder is scripted unless
 * `config` says otherwise. Everything is stopped and removed when the test ends.
 */
export function makeFleet({
  config = {},
  env: extra = {},
  repo = undefined,
  stage = undefined,
  ...repoOptions
} = {}) {
  repo ??= makeRepo(repoOptions);
  stage ??= join(dirname(repo.dir), 'stage');
  const home = join(dirname(repo.dir), 'home');
  for (const dir of [stage, home]) mkdirSync(dir, { recursive: true });
  const paths = fleetPaths({ root: repo.dir, commonDir: join(repo.dir, '.git') });
  const env = { PATH: process.env.PATH, HOME: home, USER: 'tester', LANG: 'C.UTF-8', STAGE: stage, ...extra };

  /** Runs panefleet, whatever comes of it. Options such as `env`, `cwd` and `input` may come last. */
  async function run(...args) {
    const options = typeof args.at(-1) === 'object' ? args.pop() : {};
    const { exitCode, stdout, stderr } = await execa(process.execPath, [BINARY, ...args], {
      cwd: repo.dir,
      reject: false,
      extendEnv: false,
      ...options,
      env: { ...env, ...options.env },
    });
    return { status: exitCode, stdout, stderr };
  }

  /** Runs panefleet, which must succeed, and returns what it printed. */
  async function ok(...args) {
    const { status, stdout, stderr } = await run(...args);
    expect(status, `panefleet ${args.join(' ')}\n${stdout}\n${stderr}`).toBe(0);
    return stdout;
  }

  const read = (file) => (existsSync(file) ? readFileSync(file, 'utf8') : '');
  const seen = new Map();
  /** What `status --json` prints. Polling starts no process for as long as the supervisor's answer is the same. */
  async function status(unit = undefined) {
    const answer = await askSupervisor(paths, unit ? { type: 'detail', unit } : { type: 'status' });
    if (answer && seen.get(unit)?.answer === answer) return JSON.parse(seen.get(unit).printed);
    const printed = await ok('status', ...(unit ? [unit] : []), '--json');
    // Only if it held while the command ran.
    const after = await askSupervisor(paths, unit ? { type: 'detail', unit } : { type: 'status' });
    seen.set(unit, { answer: after === answer ? answer : null, printed });
    return JSON.parse(printed);
  }
  const fleet = {
    repo,
    paths,
    env,
    stage,
    run,
    ok,
    status: () => status(),
    configure(more) {
      const agents = { scripted: scripted(), ...more.agents };
      repo.write({ 'panefleet.json': JSON.stringify({ builder: 'scripted', ...more, agents }) });
    },
    /** Starts the run `test`, whose BASE is `test/integration`. */
    init: ({ builders = 3, reviewers = 1, id = 'test' } = {}) =>
      ok('init', '--run', id, '--builders', String(builders), '--reviewers', String(reviewers)),
    /**
     * What scripted workers do. The first name that fits is taken: `UNIT.ROLE.ATTEMPT`, `UNIT.AGENT`,
     * `UNIT.ROLE`, `ROLE`. The functions of scripted-agent.sh are at hand. With no script, a worker waits.
     */
    script(scripts) {
      for (const [name, lines] of Object.entries(scripts)) writeFileSync(join(stage, `${name}.sh`), lines);
    },
    /** Queues a unit; `builder` is the script of its builders. */
    add(id, builder = undefined, ...options) {
      if (builder !== undefined) fleet.script({ [`${id}.builder`]: builder });
      return ok('add', id, '--prompt', `Do ${id}`, ...options);
    },
    /** Lets workers past `gate NAME`. */
    open: (name) => writeFileSync(join(stage, name), ''),
    /** What a worker wrote to `$STAGE/NAME`; empty if nothing. */
    staged: (name) => read(join(stage, name)),
    /** Waits for a worker's `mark NAME`. */
    marked: (name) =>
      expect.poll(() => existsSync(join(stage, name)), { message: `no mark ${name}` }).toBe(true),
    /** The unit with its detail. */
    unit: async (id) => (await status(id)).units[0],
    pane: async (id) => (await status()).panes.find(({ unit }) => unit === id),
    async reaches(id, state) {
      const now = async () =>
        JSON.parse((await askSupervisor(paths, { type: 'detail', unit: id })) ?? '{}').value?.state ??
        (await fleet.unit(id)).state;
      await expect
        .poll(now, { interval: 50 })
        .toBe(state)
        .catch((error) => {
          throw new Error(`${id} did not become ${state}.\n${fleet.ledger()}\n${read(paths.log)}`, {
            cause: error,
          });
        });
      return fleet.unit(id);
    },
    ledgerFile: () => join(repo.dir, 'ledgers', `${read(paths.current)}.md`),
    ledger: () => read(fleet.ledgerFile()),
    /** The most scripted workers of one role that were alive at once, as they themselves counted. */
    peakLivePanes: (role = 'builder') =>
      Math.max(0, ...fleet.staged(`peaks.${role}`).split('\n').map(Number)),
    /** Kills the supervisor with SIGKILL, and waits for the one that takes its place. */
    async crash() {
      const pid = (await status()).run.supervisorPid;
      process.kill(pid, 'SIGKILL');
      await expect.poll(async () => (await status()).run.supervisorPid ?? pid).not.toBe(pid);
    },
    openDashboard: ({ columns = 120, rows = 36, env: more = {} } = {}) =>
      openTerminal({
        argv: [process.execPath, BINARY],
        cwd: repo.dir,
        env: { ...env, ...more },
        columns,
        rows,
      }),
  };

  fleet.configure(config);
  onTestFinished(async () => {
    if (existsSync(repo.dir)) await run('stop', { timeout: 60_000 });
    await killServer(paths.tmuxSocket);
    for (const socket of [paths.socket, paths.tmuxSocket]) rmSync(socket, { force: true });
  });
  return fleet;
}

/** Whether a process runs. A zombie does not. */
export async function isAlive(pid) {
  const { stdout } = await execa('ps', ['-o', 'stat=', '-p', String(pid).trim()], { reject: false });
  return /^\s*[^Z\s]/.test(stdout);
}

/** The line that a running supervisor answers with; `null` if none does soon. */
async function askSupervisor(paths, query) {
  const socket = await tryConnect(paths);
  if (!socket) return null;
  socket.setTimeout(1000, () => socket.destroy()).write(lineFor(paths, { type: 'query', query }));
  return new Promise((resolve) => {
    onJsonLines(socket, (response) => {
      resolve(response.protocol ? JSON.stringify(response) : null);
      socket.destroy();
    });
    socket.on('close', () => resolve(null));
  });
}
