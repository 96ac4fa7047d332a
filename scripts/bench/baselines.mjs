import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { unitIds } from './fleet.mjs';
import { atCleanUp, cpuPercent, run, scratch, serverPid } from './processes.mjs';
import { STAND_IN, standIn } from './stand-ins.mjs';

/** The CPU of the same busy panes in a plain tmux: with nobody watching, and with the forking poller. */
export async function measureBaselines(count, seconds) {
  const dir = scratch();
  const socket = join(dir, 'tmux');
  const tmux = (...args) => run('tmux', ['-u', '-f', '/dev/null', '-S', socket, ...args]);
  const names = unitIds(count, 'u');
  for (const name of names) {
    await tmux('new-session', '-d', '-s', name, '-x', '120', '-y', '40', 'sh', STAND_IN, dir, name);
    if (name === names[0]) atCleanUp(() => tmux('kill-server'));
  }
  for (const name of names) (await standIn(dir, name)).work();
  const server = await serverPid(socket);
  await sleep(500);
  const bare = await cpuPercent([server], seconds);

  const poller = spawn(process.execPath, [join(import.meta.dirname, 'poller.mjs'), socket, ...names], {
    stdio: 'inherit',
  });
  const ended = once(poller, 'exit');
  atCleanUp(() => poller.kill() && ended);
  await sleep(1000);
  return { bare, forking: await cpuPercent([server, poller.pid], seconds) };
}
