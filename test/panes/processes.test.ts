import { spawn, spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { describe, expect, onTestFinished, test } from 'vitest';
import { procTable, psTable } from '../../src/panes/process-table.ts';
import { endProcesses, MARKER, signal } from '../../src/panes/processes.ts';

const tables = process.platform === 'linux' ? { proc: procTable, ps: psTable } : { ps: psTable };

describe.each(Object.entries(tables))('through %s', (_name, table) => {
  const alive = async (pid) => (await table.one(pid))?.zombie === false;

  /** Runs a script that prints one pid, in a session of its own. */
  async function start(script, marker?) {
    const env = { PATH: process.env.PATH, NODE: process.execPath, ...(marker && { [MARKER]: marker }) };
    const child = spawn('/bin/sh', ['-c', `read go; ${script}`], { env, detached: true });
    const { startedAt } = await table.one(child.pid);
    child.stdin.write('\n');
    const pid = Number(String(await once(child.stdout, 'data')));
    onTestFinished(async () => {
      child.kill('SIGKILL');
      if (await alive(pid)) signal(pid, 'SIGKILL');
    });
    return { child, pid, root: { pid: child.pid, startedAt } };
  }
  const detach = (env, then = 'c.unref()') =>
    `"$NODE" -e 'c = child_process.spawn("/bin/sleep", ["600"], { detached: true, stdio: "ignore", env: ${env} }); console.log(c.pid + ""); ${then}'`;

  test('a marked process that left the tree and the session is ended', async () => {
    const marker = randomUUID();
    const { child, pid } = await start(detach('process.env'), marker);
    await expect.poll(() => child.exitCode).toBe(0);
    expect(await endProcesses({ marker }, { table })).toEqual({ survivors: [] });
    expect(await alive(pid)).toBe(false);
  });

  test('a process that an earlier scan saw unmarked is ended once it has taken the marker on', async () => {
    const marker = randomUUID();
    const { child, pid } = await start(
      `M=${marker.slice(0, 9)} N=${marker.slice(9)}; echo $$; read go; export ${MARKER}=$M$N; exec sh -c 'echo; read go'`,
    );
    await endProcesses({ marker }, { table });
    expect(await alive(pid)).toBe(true);
    child.stdin.write('\n');
    await once(child.stdout, 'data');
    await endProcesses({ marker }, { table });
    expect(await alive(pid)).toBe(false);
  });

  test('an unmarked descendant of a marked process is ended', async () => {
    const marker = randomUUID();
    const { pid } = await start(detach('{}', ''), marker);
    await endProcesses({ marker }, { table });
    expect(await alive(pid)).toBe(false);
  });

  test('the session is ended after its root has exited', async () => {
    const { child, pid, root } = await start('sleep 600 & echo $!');
    await expect.poll(() => child.exitCode).toBe(0);
    await endProcesses({ marker: randomUUID(), root }, { table });
    expect(await alive(pid)).toBe(false);
  });

  test('a child that the gentle step orphans is still ended', async () => {
    const { child, pid, root } = await start(`exec ${detach('{}', '')}`);
    const gently = async () => {
      child.kill('SIGHUP');
      await once(child, 'exit');
    };
    await endProcesses({ marker: randomUUID(), root }, { table, gently });
    expect(await alive(pid)).toBe(false);
  });

  test('a reused pid, its session and a longer marker are left alone', async () => {
    const marker = randomUUID();
    const { pid, root } = await start('sleep 600 & echo $!; wait', `${marker}-2`);
    const startedAt = table === psTable ? new Date(Date.now() + 5000).toISOString() : `${root.startedAt}0`;
    await endProcesses({ marker, root: { pid: root.pid, startedAt } }, { table });
    expect([await alive(root.pid), await alive(pid)]).toEqual([true, true]);
  });

  test('a session with the number of a root from before a reboot is left alone', async () => {
    const { child, pid, root } = await start('sleep 600 & echo $!');
    await expect.poll(() => child.exitCode).toBe(0);
    const startedAt = '2001-01-01T00:00:00.000Z';
    await endProcesses({ marker: randomUUID(), root: { pid: root.pid, startedAt } }, { table });
    expect(await alive(pid)).toBe(true);
  });

  test('a zombie is no survivor', async () => {
    const { pid } = await start('sleep 600 & echo $!; exec sleep 600');
    const root = { pid, startedAt: (await table.one(pid)).startedAt };
    expect(await endProcesses({ marker: randomUUID(), root }, { table })).toEqual({ survivors: [] });
    expect((await table.one(pid)).zombie).toBe(true);
  });
});

test('a process that will not die is reported', async () => {
  // No system hands out a pid this high, so the kills go nowhere.
  const pid = 2 ** 30;
  const row = { pid, parent: 1, group: pid, session: pid, startedAt: 'then', zombie: false };
  const table = { all: async () => [row], one: async () => row, isThisBoot: () => true };
  expect(await endProcesses({ marker: 'm', root: row }, { table })).toEqual({ survivors: [pid] });
});

test('where no marks show, an orphan that began after the root is spared and named', async () => {
  const started = async (script) => {
    const { stdout } = spawnSync('/bin/sh', ['-c', `(exec ${script} >/dev/null 2>&1) & echo $!`]);
    const pid = Number(String(stdout));
    onTestFinished(() => signal(pid, 'SIGKILL'));
    await expect.poll(async () => (await psTable.one(pid)).environment).toMatch(/^\0*\/bin\/sleep/);
    return pid;
  };
  const root = await psTable.one(await started('/bin/sleep 600'));
  const [hidden, shown] = [await started('env -i /bin/sleep 600'), await started('/bin/sleep 600')];
  // Where the tests run under a subreaper, orphans go to that.
  const all = async () =>
    (await psTable.all()).map((row) => (row.parent === root.parent ? { ...row, parent: 1 } : row));

  const { doubtful } = await endProcesses({ marker: randomUUID(), root }, { table: { ...psTable, all } });
  expect(doubtful).toContain(hidden);
  expect(doubtful).not.toContain(shown);
  expect((await psTable.one(hidden)).zombie).toBe(false);
});
