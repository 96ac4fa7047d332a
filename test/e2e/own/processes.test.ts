import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { signal } from '../../../src/panes/processes.ts';
import { BINARY, isAlive, makeFleet } from '../../support/fleet.ts';

/** The person's own tmux, with a socket in the test's folder. */
function tmuxOf(fleet, flags) {
  const options = { env: { ...fleet.env, TMUX_TMPDIR: fleet.stage }, encoding: 'utf8' };
  onTestFinished(() => void spawnSync('tmux', [...flags, 'kill-server'], options));
  return (...args) => execFileSync('tmux', [...flags, ...args], options).trim();
}

test.for(['its name', 'its path'])(
  "a tmux server that a worker is first to ask for by %s keeps the user's session",
  async (way) => {
    const fleet = makeFleet();
    fleet.env.TMUX_TMPDIR = fleet.stage;
    const flags = way === 'its name' ? ['-L', 'shared'] : ['-S', join(fleet.stage, 'shared')];
    const tmux = tmuxOf(fleet, flags);
    const session = ['new-session', '-dP', '-F', '#{pane_pid}', 'sleep 600'];
    const quoted = [...flags, ...session].map((word) => `'${word}'`).join(' ');
    await fleet.add('a', `tmux ${quoted} >"$STAGE/pid"; mark ready; gate go; build`);
    await fleet.ok('dispatch', 'a');
    await fleet.marked('ready');
    const mine = tmux(...session);
    fleet.open('go');
    await fleet.reaches('a', 'built');

    expect([await isAlive(mine), await isAlive(fleet.staged('pid'))]).toEqual([true, false]);
    tmux('new-window', `git -C '${fleet.repo.dir}' branch later; echo $? >"$STAGE/status"`);
    await expect.poll(() => fleet.staged('status')).toBe('0\n');
  },
);

test.runIf(process.platform === 'linux')(
  "a plain user's closure ends what hides or clears its environment, and spares the user's own ssh-agent",
  async () => {
    const fleet = makeFleet();
    const top = dirname(fleet.repo.dir);
    const isRoot = process.getuid() === 0;
    cpSync(dirname(BINARY), join(top, 'dist'), { recursive: true });
    const script = `ssh-agent >"$STAGE/agent"
      env -i "$(command -v setsid)" -f /bin/sh -c "echo \\$\\$ >'$STAGE/bare'; exec sleep 600"
      until [ -e "$STAGE/go" ]; do sleep 0.05; done
      echo a >a.txt; git add a.txt; git commit -qm A; "$PANEFLEET" done`;
    fleet.configure({ agents: { scripted: { command: ['/bin/sh', '-c', script] } } });
    // Root may read every environment.
    const user = '54321';
    if (isRoot) execFileSync('chown', ['-R', `${user}:${user}`, top]);
    const become = isRoot ? ['setpriv', '--reuid', user, '--regid', user, '--clear-groups'] : ['env'];
    const asUser = (...argv) =>
      execa(become[0], [...become.slice(1), ...argv], {
        cwd: fleet.repo.dir,
        env: fleet.env,
        extendEnv: false,
      });
    const panefleet = (...args) => asUser(process.execPath, join(top, 'dist/panefleet.cjs'), ...args);
    const pidIn = (text) => Number(/SSH_AGENT_PID=(\d+)/.exec(text)?.[1]);
    const pids = [];
    onTestFinished(async () => {
      await panefleet('stop');
      for (const pid of pids) if (await isAlive(pid)) signal(pid, 'SIGTERM');
      if (isRoot) rmSync(`/tmp/panefleet-${user}`, { recursive: true, force: true });
    });

    await panefleet('add', 'a', '--prompt', 'Do a');
    await panefleet('dispatch', 'a');
    await expect.poll(() => fleet.staged('bare')).not.toBe('');
    pids.push(
      pidIn((await asUser('ssh-agent')).stdout),
      pidIn(fleet.staged('agent')),
      Number(fleet.staged('bare')),
    );
    fleet.open('go');

    await expect.poll(fleet.ledger).toContain('closed, verified');
    expect(await Promise.all(pids.map(isAlive))).toEqual([true, false, false]);
  },
);

test.for([['split-window', '-b'], ['new-window']])(
  "after a person's %s, the agent's own pane is still the one meant",
  async (split) => {
    const fleet = makeFleet();
    const tmux = (...args) =>
      execFileSync('tmux', ['-S', fleet.paths.tmuxSocket, ...args], { encoding: 'utf8' }).trim();
    await fleet.add(
      'a',
      'echo I am the agent; while read -r line; do echo "$line" >>"$STAGE/heard"; echo ok; done',
    );
    await fleet.ok('dispatch', 'a');
    await expect.poll(() => fleet.ok('peek', 'a')).toContain('I am the agent');
    const { pid } = await fleet.pane('a');
    const session = /^pane-\w+/m.exec(tmux('list-sessions'))[0];
    const shell = tmux(...split, '-P', '-F', '#{pane_id}', '-t', `${session}:`, '-c', fleet.stage);

    await fleet.ok('send', 'a', 'touch typed');
    await expect.poll(() => fleet.staged('heard')).toBe('touch typed\n');
    await fleet.crash();
    expect(await fleet.ok('peek', 'a')).toContain('I am the agent');
    expect(await fleet.pane('a')).toMatchObject({ pid });

    tmux('send-keys', '-t', shell, 'exit', 'Enter');
    await expect.poll(() => tmux('list-panes', '-a', '-F', '#{pane_id}').split('\n')).not.toContain(shell);
    await fleet.ok('send', 'a', 'again');
    expect((await fleet.unit('a')).state).toBe('building');
  },
);
