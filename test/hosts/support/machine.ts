import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { scratch } from '../../support/repo.ts';
import { requireOnlyLoopback } from './isolation.ts';

export const AGENT = fileURLToPath(new URL('./agent.sh', import.meta.url));
const SCRIPTED = fileURLToPath(new URL('../../support/scripted-agent.sh', import.meta.url));
const SYSTEM = ['/usr', '/bin', '/sbin', '/lib', '/lib64', '/etc', '/sys', process.execPath];
// bwrap would cover parts of /proc, and then no sandbox could mount its own inside.
const OWN_PROCESSES = [
  ...(process.getuid() ? ['--map-current-user'] : []),
  '--pid',
  '--mount-proc',
  '--kill-child',
];
export const USER = 'worker';
export const HOME = `/home/${USER}`;

/**
 * Another machine, as near as namespaces come: its own processes, user, home and /tmp. Of this one it
 * sees the system's programs, the scripted agent and the paths in `share`. It is killed when the test ends.
 */
export function makeMachine({ name, share = [], env: more = {} }) {
  requireOnlyLoopback();
  const dir = scratch();
  const [home, tmp, log] = ['home', 'tmp', 'log'].map((part) => join(dir, part));
  mkdirSync(home);
  writeFileSync(join(dir, 'passwd'), `${USER}:x:1000:1000::${HOME}:/bin/sh\n`);
  writeFileSync(join(dir, 'group'), `${USER}:x:1000:\n`);
  const PATH = [`${HOME}/bin`, dirname(process.execPath), '/usr/local/bin', '/usr/bin', '/bin'].join(':');
  const env = { PATH, HOME, USER, LANG: 'C.UTF-8', MACHINE: name, ...more };
  let running = null;

  const machine = {
    name,
    env,
    /** Where its home and its /tmp are, seen from here. Programs in `home`/bin come first on its PATH. */
    home,
    tmp,
    /** What the program that it boots has printed. */
    log: () => (existsSync(log) ? readFileSync(log, 'utf8') : ''),
    /** Starts it with one program, an empty /tmp and the home that it had. */
    boot(argv) {
      rmSync(tmp, { recursive: true, force: true });
      mkdirSync(tmp);
      const options = [
        ['--unshare-user', '--uid', '1000', '--gid', '1000', '--cap-drop', 'ALL'],
        ['--unshare-uts', '--hostname', name],
        ['--bind', '/proc', '/proc', '--dev', '/dev'],
        ['--bind', tmp, '/tmp', '--bind', home, HOME, '--chdir', HOME],
        ...[...SYSTEM, AGENT, SCRIPTED].map((path) => ['--ro-bind-try', path, path]),
        ...['passwd', 'group'].map((file) => ['--ro-bind', join(dir, file), `/etc/${file}`]),
        ...share.map((path) => ['--bind', path, path]),
      ];
      const child = spawn('unshare', [...OWN_PROCESSES, 'bwrap', ...options.flat(), '--', ...argv], { env });
      for (const stream of [child.stdout, child.stderr])
        stream.on('data', (text) => appendFileSync(log, text));
      running = { child, closed: once(child, 'close') };
    },
    /** Pulls the plug: every process there ends at once. */
    async kill() {
      if (!running) return;
      const { child, closed } = running;
      running = null;
      // The end of a namespace's first process ends all the others, and unshare waits for that.
      const [init] = descendants(child.pid);
      if (init) process.kill(init.pid, 'SIGKILL');
      else child.kill('SIGKILL');
      await closed;
    },
    /** What runs there besides the program that it booted, each with its process id as seen from here. */
    processes: () => (running ? descendants(running.child.pid).slice(2) : []),
  };
  onTestFinished(machine.kill);
  return machine;
}

function descendants(root) {
  const table = execFileSync('ps', ['-eww', '--sort=start_time,pid', '-o', 'pid=,ppid=,stat=,args='], {
    encoding: 'utf8',
  });
  const rows = [...table.matchAll(/^ *(\d+) +(\d+) +[^Z ]\S* +(.*)$/gm)];
  const under = (parent) =>
    rows
      .filter(([, , ppid]) => Number(ppid) === parent)
      .flatMap(([, pid, , command]) => [{ pid: Number(pid), command }, ...under(Number(pid))]);
  return under(root);
}
