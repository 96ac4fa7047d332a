import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pin } from '../../src/core/pin.ts';
import { MOST_CHECKPOINT_BYTES } from '../../src/core/resume-packet.ts';
import { checkoutRoot } from '../../src/git/history.ts';
import { allowedArguments } from '../../src/missions/allowlist.ts';
import { startMission } from '../../src/missions/start.ts';
import { allStandings, standing } from '../../src/missions/status.ts';
import { missionTask } from '../../src/missions/task.ts';
import { scratch } from '../support/repo.ts';
import { contract, project } from './project.ts';

const second = { 'missions/m2/mission.md': contract('m2') };

test('start pins the contract, and needs a clean tree and no other open mission', async () => {
  const p = project({ files: second });
  await p.refuses(p.resume, 'No mission is open');
  await p.refuses(() => p.resume('m1'), 'QUEUED');
  await p.refuses(() => p.start('../m1'), 'There is no', 2);
  p.write({ 'answer.txt': '1' });
  await p.refuses(p.start, 'answer.txt');
  const head = p.commit({ 'answer.txt': '1' });

  await p.start('missions/m1/');
  expect(p.state()).toMatchObject({
    status: 'RUNNING',
    startSha: head,
    startBranch: 'main',
    missionSha256: pin(contract('m1')),
  });
  await p.refuses(p.start, 'already RUNNING');
  await p.checkpoint('Stuck', true);
  await p.refuses(() => p.start('m2'), 'm1 is BLOCKED');
  await p.finish('FAILED');
  expect((await p.start('m2')).status).toBe('RUNNING');
});

test('a linked worktree has missions of its own', async () => {
  const p = project({ files: second });
  const linked = join(scratch(), 'linked');
  p.git('worktree', 'add', linked);
  await p.start('m1');
  await startMission(await checkoutRoot(join(linked, 'tests')), 'm2');
  expect(allStandings(p.dir).map((m) => m.status)).toEqual(['RUNNING', 'QUEUED']);
  expect(allStandings(linked).map((m) => m.status)).toEqual(['QUEUED', 'RUNNING']);
});

test('verify runs and logs every command, past a failure', async () => {
  const p = project({
    verification: ['node tests/answer.mjs', 'node tests/é.js'],
    files: { 'tests/é.js': '' },
  });
  await p.start();
  await p.verify();
  const [{ results }] = p.state().verifications;
  expect(results).toMatchObject([
    { exitCode: 1, ok: false },
    { exitCode: 0, ok: true },
  ]);
  expect(p.read(`missions/m1/${results[0].log}`)).toBe('the answer is 0\n');
});

test('a checkpoint saved during a verification is kept, and a second verification waits its turn', async () => {
  const waits =
    "import fs from 'node:fs'; fs.writeFileSync('missions/began', ''); setInterval(() => fs.existsSync('missions/go') && process.exit(), 20)";
  const p = project({ files: { 'tests/answer.mjs': waits } });
  await p.start();
  const verifying = p.verify();
  await expect.poll(() => existsSync(join(p.dir, 'missions/began'))).toBe(true);
  await p.refuses(p.verify, 'already being verified');
  await p.refuses(p.finish, 'not run to its end');
  await p.checkpoint('Stuck', true);
  p.write({ 'missions/go': '' });
  expect(await verifying).toMatchObject({ ok: true, status: 'BLOCKED' });
  expect(p.state().checkpoints).toHaveLength(1);
});

test('checkpoints saved at once all get a number', async () => {
  const p = project();
  await p.start();
  await Promise.all([1, 2, 3, 4, 5, 6].map((n) => p.checkpoint(`Step ${n}`)));
  expect(p.state().checkpoints.map(({ n }) => n)).toEqual([1, 2, 3, 4, 5, 6]);
  expect(readdirSync(join(p.dir, 'missions'))).toEqual(['m1']);
  await p.refuses(() => p.checkpoint(' \n'), 'empty', 2);
  await p.refuses(() => p.checkpoint('x'.repeat(MOST_CHECKPOINT_BYTES + 1)), '256 KiB', 2);
});

test("a team's folder opens as it is", async () => {
  const p = project();
  const state = {
    id: 'm1',
    owner: { team: 'payments' },
    status: 'BLOCKED',
    startSha: p.git('rev-parse', 'HEAD'),
    checkpoints: [{ n: 1, file: 'checkpoints/001.md', mood: 'calm' }],
    knownFailures: ['flaky upload'],
  };
  p.write({
    'missions/README.md': '',
    'missions/archive/notes.txt': '',
    'missions/m1/state.json': `\uFEFF${JSON.stringify(state, null, '\t').replaceAll('\n', '\r\n')}`,
    'missions/m1/checkpoints/001.md': 'NEXT EXACT ACTION: one',
    'missions/m1/checkpoints/9-checkpoint.md': 'NEXT EXACT ACTION: nine',
    'missions/m1/checkpoints/cp-010.md': '\uFEFF## Next exact action\r\nten\r\n',
    'missions/m1/checkpoints/plan.md': 'NEXT EXACT ACTION: plan',
    'missions/m1/checkpoints/2027-01-05-notes.md': 'NEXT EXACT ACTION: notes',
    'missions/m0/mission.md': contract('m0'),
    'missions/m0/state.json': '{ "status": "DONE", "result": { "status": "DONE", "summary": "Shipped" } }',
  });
  expect(allStandings(p.dir)).toMatchObject([
    { id: 'm0', status: 'DONE', summary: 'Shipped', contractChanged: false, problems: [] },
    { id: 'm1', status: 'BLOCKED', checkpoints: 3, nextAction: 'ten', problems: [] },
  ]);
  expect(await p.resume()).toMatchObject({ status: 'RUNNING', nextAction: 'ten' });
  expect((await p.checkpoint('More')).file).toBe('missions/m1/checkpoints/011-checkpoint.md');
  p.commit({ 'answer.txt': '42' });
  await p.verify();
  await p.finish();

  expect(p.state()).toMatchObject({
    ...state,
    status: 'DONE',
    checkpoints: [state.checkpoints[0], { n: 11 }],
  });
  expect(Object.keys(p.state()).slice(0, 3)).toEqual(['id', 'owner', 'status']);
  expect(p.read('missions/m1/REPORT.md')).toMatch(/flaky upload.*cp-010.md/s);
});

test('damage is named with its file and line, is never overwritten and hides nothing', async () => {
  const p = project({
    files: { ...second, 'missions/m10/mission.md': contract('m10').replace('42",', '42"') },
  });
  await p.refuses(() => p.start('m10'), '^missions/m10/mission.md:5: not valid JSON', 2);
  p.write({ 'missions/m1/state.json': '{\n  "status": "RUNNING",\n<<<<<<< HEAD\n}' });
  expect(allStandings(p.dir)).toMatchObject([
    { id: 'm1', status: null, problems: [expect.stringContaining('missions/m1/state.json:3:')] },
    { id: 'm2', status: 'QUEUED', problems: [] },
    { id: 'm10', status: 'QUEUED', problems: [expect.stringContaining('mission.md:5:')] },
  ]);
  for (const step of [p.start, p.resume, p.verify, () => p.checkpoint('x'), () => p.finish('FAILED', 'm1')]) {
    await p.refuses(step, 'state.json:3:', 2);
  }
  await p.refuses(() => p.start('m2'), 'm1 may still be open');
});

test('a contract that is too large, is not UTF-8 or is a copy of another is turned down', async () => {
  const p = project();
  for (const [text, message] of [
    [contract('m1').padEnd(1024 * 1024 + 1), 'limit of 1024 KiB'],
    [Buffer.from(`\uFEFF${contract('m1')}`, 'utf16le'), 'not UTF-8'],
    [contract('m0'), 'has the id "m0"'],
  ]) {
    p.write({ 'missions/m1/mission.md': text });
    await p.refuses(p.start, message, 2);
  }
});

test('status shows a changed contract', async () => {
  const p = project();
  await p.start();
  expect(standing(p.dir, 'm1').contractChanged).toBe(false);
  p.write({ 'missions/m1/mission.md': `${contract('m1')}\n` });
  expect(standing(p.dir, 'm1').contractChanged).toBe(true);
});

test('a mission reads as a task for the fleet', () => {
  const p = project({
    verification: ['npm run test'],
    files: { 'missions/m2/mission.md': contract('m2', []) },
  });
  expect(missionTask(p.dir, 'm1')).toEqual({
    prompt: contract('m1', ['npm run test']),
    objective: 'Answer 42',
    criteria: ['The answer is 42'],
    verification: ['npm run test'],
  });
  expect(allowedArguments(p.dir, 'npm run test')).toEqual(['npm', 'run', 'test']);
  expect(() => missionTask(p.dir, 'm2')).toThrow('no verification command');
});

test('a mission is no task if the allowlist could never take a command, but the work may add a script', () => {
  const p = project({
    verification: ['npm run test', 'npm test'],
    files: { 'missions/m2/mission.md': contract('m2', ['npm run later', 'node tests/later.mjs']) },
  });
  expect(() => missionTask(p.dir, 'm1')).toThrow('`npm test` is not an allowed verification command');
  expect(missionTask(p.dir, 'm2').verification).toEqual(['npm run later', 'node tests/later.mjs']);
});
