import { execFileSync, spawn } from 'node:child_process';
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished } from 'vitest';
import { BINARY, isAlive } from '../../support/fleet.ts';
import { scratch } from '../../support/repo.ts';

export const read = (file) => (existsSync(file) ? readFileSync(file, 'utf8') : '');
export const linesOf = (text) => text.split('\n').filter(Boolean);
export const ends = (pid) => expect.poll(() => isAlive(pid), { message: `pid ${pid} lives on` }).toBe(false);
export const supervisorOf = async (fleet) => (await fleet.status()).run.supervisorPid;

/** A command to the fleet's own tmux server. */
export const tmux = (fleet, ...args) =>
  execFileSync('tmux', ['-f', '/dev/null', '-S', fleet.paths.tmuxSocket, ...args], {
    encoding: 'utf8',
  }).trim();

/** As a crash of tmux does it, with no goodbye to any pane. */
export async function killTmux(fleet) {
  const supervisor = await supervisorOf(fleet);
  process.kill(Number(tmux(fleet, 'display-message', '-p', '#{pid}')), 'SIGKILL');
  await ends(supervisor);
}

/** Stops a process, and returns the function that lets it go on. */
export function freeze(pid) {
  let frozen = process.kill(pid, 'SIGSTOP');
  const thaw = () => {
    if (frozen) process.kill(pid, 'SIGCONT');
    frozen = false;
  };
  onTestFinished(thaw);
  return thaw;
}

/** Kills the supervisor, and holds back the next one until the returned function is called. */
export async function keepSupervisorDown(fleet) {
  const pid = await supervisorOf(fleet);
  // tmux would wake the shell that restarts it, so the next one is made to wait at its first step: the log.
  const { log } = fleet.paths;
  execFileSync('/bin/sh', ['-c', 'mv "$0" "$0.aside" && mkfifo "$0"', log]);
  process.kill(pid, 'SIGKILL');
  await ends(pid);
  let down = true;
  const release = () => {
    if (down) execFileSync('/bin/sh', ['-c', 'exec 3<>"$0"; mv "$0.aside" "$0"', log]);
    down = false;
  };
  onTestFinished(release);
  return release;
}

/** Dispatches units and waits until their builders have run `mark UNIT`, which the script must do. */
export async function startBuilders(fleet, scripts) {
  for (const [id, script] of Object.entries(scripts)) await fleet.add(id, script);
  await fleet.ok('dispatch', ...Object.keys(scripts));
  for (const id of Object.keys(scripts)) await fleet.marked(id);
}

/** Takes a unit through a good build and a person's approval. Returns its head. */
export async function approved(fleet, id) {
  await fleet.add(id, 'build');
  await fleet.ok('dispatch', id);
  const { headSha } = await fleet.reaches(id, 'built');
  await fleet.ok('approve', id, '--sha', headSha);
  return headSha;
}

/** A PATH on which `program` is these shell lines, with the real one as "$real" and their folder as "$here". */
export function wrap(program, lines) {
  const here = scratch();
  const real = execFileSync('/bin/sh', ['-c', `command -v ${program}`], { encoding: 'utf8' }).trim();
  const script = `#!/bin/sh\nreal='${real}' here='${here}'\n${lines}\nexec "$real" "$@"\n`;
  writeFileSync(join(here, program), script, { mode: 0o755 });
  return { PATH: `${here}:${process.env.PATH}`, file: (name) => join(here, name) };
}

/** A process that has nothing to do with the fleet. */
export function stranger() {
  const child = spawn('sleep', ['3600'], { stdio: 'ignore', detached: true });
  onTestFinished(() => void child.kill('SIGKILL'));
  return child.pid;
}

/** Another installation of panefleet, and a way to run it on the fleet. */
export function install(fleet) {
  const dist = join(scratch(), 'dist');
  cpSync(dirname(BINARY), dist, { recursive: true });
  const options = { cwd: fleet.repo.dir, env: fleet.env, extendEnv: false, reject: false };
  return { dist, run: (...args) => execa(process.execPath, [join(dist, 'panefleet.cjs'), ...args], options) };
}
