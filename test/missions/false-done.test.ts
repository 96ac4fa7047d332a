import { existsSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch } from '../support/repo.ts';
import { contract, project } from './project.ts';

/** A mission that could finish now. Each test then opens one hole. */
async function green(options) {
  const p = project(options);
  await p.start();
  p.commit({ 'answer.txt': '42' });
  expect(await p.verify()).toMatchObject({ ok: true, clean: true });
  return p;
}

test.each(['answer.txt', 'untracked.js'])('uncommitted changes to %s', async (file) => {
  const p = await green();
  p.write({ [file]: '7' });
  await p.refuses(p.finish, `uncommitted changes: ${file}`);
});

test('missions/, ledgers/ and node_modules/ do not count as changes', async () => {
  const p = await green();
  p.write({ 'ledgers/a.md': '', 'node_modules/a/index.js': '', 'missions/notes.md': '' });
  expect((await p.finish()).status).toBe('DONE');
});

test('no verification at all', async () => {
  const p = project();
  await p.start();
  await p.refuses(p.finish, 'not been verified');
});

test.each(['write', 'commit'])(
  'a contract weakened after the start (%s), until its bytes are restored',
  async (save) => {
    const p = await green({ files: { 'tests/nothing.mjs': '' } });
    p[save]({ 'missions/m1/mission.md': contract('m1', ['node tests/nothing.mjs']) });
    for (const step of [p.verify, p.finish, p.resume]) await p.refuses(step, 'has changed since');

    p[save]({ 'missions/m1/mission.md': contract('m1') });
    await p.verify();
    expect((await p.finish()).status).toBe('DONE');
  },
);

test('a weakened contract whose pin was removed as well', async () => {
  const p = await green();
  p.write({ 'missions/m1/state.json': JSON.stringify({ ...p.state(), missionSha256: undefined }) });
  await p.resume();
  p.write({ 'missions/m1/mission.md': contract('m1').replace('- The answer is 42', '') });
  await p.refuses(p.finish, 'has changed since');
  p.write({ 'missions/m1/state.json': JSON.stringify({ ...p.state(), startSha: undefined }) });
  await p.refuses(p.finish, 'no missionSha256');
});

test('a verification of an older HEAD', async () => {
  const p = await green();
  p.commit({ 'answer.txt': '7' });
  await p.refuses(p.finish, 'and HEAD is');
});

test('a green verification that owed its result to changes since discarded', async () => {
  const p = project();
  await p.start();
  p.write({ 'answer.txt': '42' });
  expect(await p.verify()).toMatchObject({ ok: true, clean: false, dirty: ['answer.txt'] });
  p.git('checkout', 'answer.txt');
  await p.refuses(p.finish, 'on a dirty tree');
});

test.each([
  ['changed the tree', "fs.writeFileSync('answer.txt', '42')"],
  ['moved HEAD', "fs.writeFileSync('answer.txt', '42'); execSync('git commit -m Fix answer.txt')"],
])('a green verification whose own commands %s', async (_, code) => {
  const files = {
    'scripts/fix.mjs': `import fs from 'node:fs'; import { execSync } from 'node:child_process'; ${code}`,
  };
  const p = project({ files, verification: ['node scripts/fix.mjs', 'node tests/answer.mjs'] });
  const { startSha } = await p.start();
  expect((await p.verify()).ok).toBe(true);
  p.git('checkout', '--force', '--detach', startSha);
  await p.refuses(p.finish, 'on a dirty tree');
});

test('a green verification followed by a red one', async () => {
  const p = await green();
  p.write({ 'answer.txt': '7' });
  expect(await p.verify()).toMatchObject({ ok: false, status: 'RUNNING' });
  p.git('checkout', 'answer.txt');
  await p.refuses(p.finish, 'verification failed');
});

test('a green verification followed by an interrupted one', async () => {
  const p = await green();
  await expect(p.verify({ signal: AbortSignal.abort(new Error('stop')) })).rejects.toThrow('stop');
  await p.refuses(p.finish, 'not run to its end');
});

test('a command that timed out', async () => {
  const p = project({ files: { 'tests/answer.mjs': 'setInterval(() => {}, 1000)' } });
  await p.start();
  expect((await p.verify({ limitMs: 100 })).results).toMatchObject([{ outcome: 'timed-out' }]);
  await p.refuses(p.finish, 'verification failed');
});

test('a green verification by a tool that did not look at the tree', async () => {
  const p = await green();
  const verifications = [{ ...p.state().verifications[0], clean: undefined }];
  p.write({ 'missions/m1/state.json': JSON.stringify({ ...p.state(), verifications }) });
  await p.refuses(p.finish, 'does not record');
});

test('a BLOCKED mission', async () => {
  const p = await green();
  await p.checkpoint('Waiting for a key', true);
  for (const step of [p.finish, p.verify]) await p.refuses(step, 'BLOCKED');
});

test.each([
  'npm run test; true',
  'npm run test && true',
  'npm run test || true',
  'npm run test\ntrue',
  'npm run test -- --passWithNoTests',
  'npm run --if-present',
  'npm run absent',
  'npm run constructor',
  'npm test',
  'node tests/../tests/answer.mjs',
  'node tests/$(true).js',
  'node tests/absent.mjs',
  'node tests/answer.mjs extra',
  'node tests/answer.cjs',
  'node other/ok.js',
  'node --version',
  'node scripts/out.mjs',
  'node scripts/outside/ok.mjs',
  'node scripts/aside.mjs',
  'true',
  '',
])('the command %j is refused before any runs', async (command) => {
  const outside = scratch();
  writeFileSync(join(outside, 'ok.mjs'), '');
  const p = project({
    verification: ['node scripts/first.mjs', command],
    files: {
      'scripts/first.mjs': "import fs from 'node:fs'; fs.writeFileSync('ran', '')",
      'tests/answer.cjs': '',
      'other/ok.js': '',
      'missions/ok.mjs': '',
    },
  });
  expect((await p.start()).warning).not.toBeNull();
  symlinkSync(join(outside, 'ok.mjs'), join(p.dir, 'scripts/out.mjs'));
  symlinkSync(outside, join(p.dir, 'scripts/outside'));
  symlinkSync('../missions/ok.mjs', join(p.dir, 'scripts/aside.mjs'));
  await p.refuses(p.verify, '^`');
  expect(existsSync(join(p.dir, 'ran'))).toBe(false);
});

test('an empty list of commands', async () => {
  const p = project({ verification: [] });
  await p.start();
  await p.refuses(p.verify, 'no verification command');
});

test('giving up needs no clean tree, no contract and no start commit', async () => {
  const p = project();
  await p.start();
  p.write({
    'answer.txt': '7',
    'missions/m1/state.json': JSON.stringify({ ...p.state(), startSha: 'f'.repeat(40) }),
  });
  rmSync(join(p.dir, 'missions/m1/mission.md'));
  await p.finish('FAILED');
  expect(p.state()).toMatchObject({ status: 'FAILED', result: { status: 'FAILED' } });
  expect(p.read('missions/m1/REPORT.md')).toMatch(/m1: FAILED.*mission.md is missing.*- answer.txt/s);
  await p.refuses(() => p.finish('DONE', 'm1'), 'already FAILED');
  await p.refuses(p.start, 'already FAILED');
});
