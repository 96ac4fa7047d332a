import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { isRunning, signal, startTimeOf } from '../../src/panes/processes.ts';
import { contract, project } from '../missions/project.ts';
import { scratch } from '../support/repo.ts';

const BINARY = fileURLToPath(new URL('../../dist/panefleet.cjs', import.meta.url));

/** A project on a machine that has Node, npm and git, and no tmux. */
function machine({ install = 'nowhere', ...options } = {}) {
  const p = project(options);
  const home = scratch();
  const link = (target, dir, name) => {
    mkdirSync(dir, { recursive: true });
    symlinkSync(target, join(dir, name));
  };
  const bin = join(home, 'bin');
  link(process.execPath, bin, 'node');
  for (const name of ['npm', 'git', 'sh', ...(process.platform === 'darwin' ? ['ps'] : [])]) {
    link(execFileSync('sh', ['-c', `command -v ${name}`], { encoding: 'utf8' }).trim(), bin, name);
  }
  if (install === 'global') link(BINARY, bin, 'panefleet');
  if (install === 'local') link(BINARY, join(p.dir, 'node_modules/.bin'), 'panefleet');

  const env = { PATH: bin, HOME: home, LANG: 'C', npm_config_update_notifier: 'false' };
  const run = (program, args, more) =>
    execa(program, args, { cwd: p.dir, env, extendEnv: false, reject: false, ...more });
  const mission = (...args) => run(process.execPath, [BINARY, 'mission', ...args], {});
  const swe = (name, args = [], more = {}) =>
    run('npm', ['run', '--silent', `swe:${name}`, '--', ...args], more);
  const init = async () => {
    expect((await mission('init')).exitCode).toBe(0);
    p.git('commit', '-m', 'Add the mission scripts', 'package.json');
  };
  return { ...p, mission, swe, init };
}

const ends = (exitCode, output, stream = 'stdout') => ({ exitCode, [stream]: expect.stringMatching(output) });

test('a mission goes through start, checkpoint, verify, finish and report', async () => {
  const m = machine({ install: 'local' });
  await m.init();
  expect(JSON.parse(m.read('package.json')).scripts['swe:start']).toBe('panefleet mission start');
  await m.mission('new', '007-answer');
  const path = 'missions/007-answer';
  m.write({ [`${path}/mission.md`]: m.read(`${path}/mission.md`).replace('""', '"Answer 42"') });

  expect(await m.swe('status')).toMatchObject(ends(0, /007-answer +QUEUED +Answer 42/));
  expect(await m.swe('start', ['007-answer'])).toMatchObject(ends(0, 'RUNNING'));
  expect(await m.swe('verify')).toMatchObject(ends(1, /failed +npm run test.*the answer is 0/s));

  m.write({ 'missions/note.md': '## Next exact action\nWrite 42' });
  const saved = await m.swe('checkpoint', ['--file', 'note.md'], { cwd: join(m.dir, 'missions') });
  expect(saved).toMatchObject(ends(0, /001-checkpoint.md.*Missing sections: MISSION OBJECTIVE/s));

  const head = m.commit({ 'answer.txt': '42' }, 'Give the answer');
  expect(await m.swe('finish', ['--result', 'done'])).toMatchObject(ends(3, 'failed', 'stderr'));
  expect(JSON.parse((await m.swe('verify', ['--json'])).stdout)).toMatchObject({ ok: true, sha: head });
  expect(await m.swe('finish', ['--result', 'done', '--summary', '# It is 42'])).toMatchObject(
    ends(0, 'DONE'),
  );

  expect(m.read(`${path}/REPORT.md`)).toMatch(
    /007-answer: DONE.*Answer 42.*> # It is 42.*Give the answer.*M answer.txt.*`npm run test`: passed.*001-checkpoint/s,
  );
  expect(m.state('007-answer')).toMatchObject({
    status: 'DONE',
    currentSha: head,
    result: { status: 'DONE' },
  });
});

test('a mission goes through blocked, resume and done', async () => {
  const m = machine({ install: 'global' });
  await m.init();
  await m.swe('start', ['m1']);
  const input = 'OPEN PROBLEMS\nNobody knows the answer.\n\nNEXT EXACT ACTION\nAsk for it.\n';
  expect(await m.swe('checkpoint', ['--file', '-', '--blocked'], { input })).toMatchObject(
    ends(0, 'BLOCKED'),
  );
  expect(await m.swe('status')).toMatchObject(ends(0, /BLOCKED.*next: Ask for it/s));
  expect(await m.swe('verify')).toMatchObject(ends(3, 'BLOCKED', 'stderr'));

  m.commit({ 'answer.txt': '42' }, 'Give the answer');
  expect(await m.swe('resume')).toMatchObject(
    ends(0, /is RUNNING.*The answer is 42.*Nobody knows.*Give the answer.*Ask for it.$/s),
  );
  expect(await m.swe('verify')).toMatchObject(ends(0, 'green'));
  expect(await m.swe('finish', ['m1', '--result', 'done'])).toMatchObject(ends(0, 'DONE'));
});

test('the scripts work where panefleet is on no PATH, and status names damage', async () => {
  const m = machine();
  await m.init();
  m.write({ 'missions/m0/state.json': '{\n"status"' });
  expect(await m.swe('status')).toMatchObject(ends(0, /m0 +DAMAGED.*state.json:2.*m1 +QUEUED/s));
  expect(await m.mission('status', 'm0')).toMatchObject(ends(2, 'state.json:2', 'stderr'));
});

test('racing starts, of one mission or of several, have one winner', async () => {
  const m = machine({
    files: { 'missions/m2/mission.md': contract('m2'), 'missions/m3/mission.md': contract('m3') },
  });
  const starts = await Promise.all(['m1', 'm2', 'm3', 'm1', 'm2', 'm3'].map((id) => m.mission('start', id)));
  expect(starts.map(({ exitCode }) => exitCode).sort()).toEqual([0, 3, 3, 3, 3, 3]);
  const { missions } = JSON.parse((await m.mission('status', '--json')).stdout);
  expect(missions.map(({ status }) => status).sort()).toEqual(['QUEUED', 'QUEUED', 'RUNNING']);
});

test('a command killed while it holds the lock holds up nobody', async () => {
  const m = machine();
  const missions = join(m.dir, 'missions');
  // Git runs this hook while `start` holds the lock, and it waits until the test is over.
  const stall = join(scratch(), 'stall');
  execFileSync('sh', ['-c', 'cat >"$0"; chmod +x "$0"', stall], {
    input: `#!/bin/sh\n: >missions/stalled\nwhile [ -e "$0" ]; do /bin/sleep 0.1; done\nexit 1\n`,
  });
  m.git('config', 'core.fsmonitor', stall);
  const starting = m.mission('start', 'm1');
  await expect.poll(() => existsSync(join(missions, 'stalled'))).toBe(true);
  starting.kill('SIGKILL');
  await starting;
  m.git('config', '--unset', 'core.fsmonitor');
  expect(readdirSync(missions)).toHaveLength(3);

  expect(await m.mission('start', 'm1')).toMatchObject(ends(0, 'RUNNING'));
  expect(readdirSync(missions)).toEqual(['m1', 'stalled']);
});

test.each(['SIGKILL', 'SIGINT'])(
  'a verify ended by %s leaves a mission that resumes, and no older green',
  async (name) => {
    const hangs = `import fs from 'node:fs';
    if (fs.existsSync('missions/hang')) { fs.writeFileSync('missions/hang', String(process.pid)); setInterval(() => {}, 1000); }`;
    const m = machine({ files: { 'tests/answer.mjs': hangs } });
    await m.mission('start', 'm1');
    expect(await m.mission('verify')).toMatchObject(ends(0, 'green'));

    m.write({ 'missions/hang': '' });
    const verifying = m.mission('verify');
    await expect.poll(() => m.read('missions/hang')).not.toBe('');
    const pid = Number(m.read('missions/hang'));
    const check = { pid, startedAt: await startTimeOf(pid) };
    onTestFinished(async () => (await isRunning(check)) && signal(pid, 'SIGKILL'));
    verifying.kill(name);
    await verifying;

    expect(await m.mission('finish', '--result', 'done')).toMatchObject(
      ends(3, 'not run to its end', 'stderr'),
    );
    expect(await m.mission('resume')).toMatchObject(ends(0, 'is RUNNING. Latest verification: interrupted'));
    expect(await isRunning(check)).toBe(false);
    m.git('clean', '--force', 'missions/hang');
    await m.mission('verify');
    expect(await m.mission('finish', '--result', 'done')).toMatchObject(ends(0, 'DONE'));
  },
);
