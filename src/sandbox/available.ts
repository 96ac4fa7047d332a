import { spawnSync } from 'node:child_process';
import type { Lack } from '../core/sandbox/explain.ts';
import { oneLine } from '../core/text.ts';
import type { Env } from '../core/words.ts';
import { findProgram } from '../files/find-program.ts';
import { textOf } from '../files/if-there.ts';
import { IS_MAC, sandboxProgram, wrap } from './wrap.ts';

const INSTALLERS = {
  'apt-get': 'apt-get install',
  dnf: 'dnf install',
  pacman: 'pacman -S',
  zypper: 'zypper install',
  apk: 'apk add',
};
/** Each setting forbids the namespaces at the first value, and allows them at the second. */
const SWITCHES = [
  ['kernel.apparmor_restrict_unprivileged_userns', 1, 0],
  ['kernel.unprivileged_userns_clone', 0, 1],
  ['user.max_user_namespaces', 0, 15000],
] as const;
const RETRY_MS = 10_000;

const trials = new Map<string, { lack: Lack | null; at: number }>();

/** `helpers` are the programs that an agent CLI's own sandbox needs on Linux. */
export function sandboxLack(env: Env, helpers: string[] = []): Lack | null {
  const program = sandboxProgram(env);
  if (IS_MAC && !program) return { why: 'this macOS has no sandbox-exec', mend: 'run panefleet on Linux' };
  const missing = program ? helpers.find((name) => !IS_MAC && !findProgram(name, env.PATH)) : 'bubblewrap';
  if (missing || !program) return { why: `${missing} is not installed`, mend: installCommand(env) };

  const earlier = trials.get(program);
  if (earlier && (!earlier.lack || performance.now() - earlier.at < RETRY_MS)) return earlier.lack;
  const lack = tryOut(program);
  trials.set(program, { lack, at: performance.now() });
  return lack;
}

function tryOut(program: string): Lack | null {
  const policy = { rules: [{ path: '/tmp', access: 'hide' as const }], hosts: [] };
  const [, ...args] = wrap(policy, ['/bin/sh', '-c', ':'], program);
  const { status, stderr, error } = spawnSync(program, args, { cwd: '/', env: {}, encoding: 'utf8' });
  if (status === 0) return null;
  const why = `the sandbox does not start (${oneLine(stderr || error?.message || `status ${status}`, 200)})`;
  if (IS_MAC) return { why, mend: 'start panefleet outside any other sandbox' };
  if (/unknown option/i.test(stderr)) return { why, mend: 'install bubblewrap 0.5 or later' };
  const off = SWITCHES.find(
    ([name, value]) => textOf(`/proc/sys/${name.replace('.', '/')}`) === `${value}\n`,
  );
  const inContainer =
    'allow namespaces; for a container, docker run --security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined --user USER';
  return { why, mend: off ? `${sudo()}sysctl -w ${off[0]}=${off[2]}` : inContainer };
}

function installCommand(env: Env): string {
  const found = Object.entries(INSTALLERS).find(([name]) => findProgram(name, `${env.PATH}:/usr/bin:/sbin`));
  return `${found ? sudo() + found[1] : 'install'} bubblewrap socat`;
}

const sudo = (): string => (process.getuid?.() === 0 ? '' : 'sudo ');
