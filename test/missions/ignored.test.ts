import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project } from './project.ts';

const IGNORE = 'node_modules/\n.env\nsecret.js\ncoverage/\ndata/\n';
const ANSWER = 'module.exports = 42;\n';

/** A started mission whose check loads these, with `local` files that git ignores. */
async function loading(modules, local, files = {}) {
  const lines = modules.map((name) => `if (require('${name}') !== 42) process.exit(1);`);
  const p = project({
    verification: ['node tests/load.js'],
    files: { '.gitignore': IGNORE, 'tests/load.js': lines.join('\n'), ...files },
  });
  p.write(local);
  await p.start();
  return p;
}

test('a pass that needs an ignored source file is not DONE, until that is committed', async () => {
  const p = await loading(['../src/secret.js'], { 'src/secret.js': ANSWER });
  const { ok, results } = await p.verify();
  expect(ok).toBe(false);
  expect(results.at(-1).tail).toContain('git does not show, among: src/secret.js.');
  await p.refuses(p.finish, 'verification failed');
  expect(p.git('worktree', 'list').split('\n')).toHaveLength(1);

  p.git('add', '--force', 'src/secret.js');
  p.git('commit', '-m', 'Add the answer');
  expect((await p.verify()).results).toHaveLength(1);
  expect((await p.finish()).status).toBe('DONE');
});

test('nor is one that reaches it through the link of a workspace', async () => {
  const p = await loading(
    ['@app/lib'],
    { 'lib/secret.js': ANSWER },
    { 'lib/index.js': "module.exports = require('./secret.js');" },
  );
  mkdirSync(join(p.dir, 'node_modules/@app'), { recursive: true });
  symlinkSync('../../lib', join(p.dir, 'node_modules/@app/lib'));
  expect((await p.verify()).results).toMatchObject([{ ok: true }, { ok: false }]);
});

test.for(['--assume-unchanged', '--skip-worktree'])(
  'nor one that needs an edit hidden by %s',
  async (flag) => {
    const p = await loading(['../a.js'], {}, { 'a.js': '' });
    p.git('update-index', flag, 'a.js');
    p.write({ 'a.js': ANSWER });
    expect((await p.verify()).results).toMatchObject([{ ok: true }, { ok: false }]);
  },
);

test('ignored dependencies, settings and listed data may be needed, and are left as they are', async () => {
  const local = {
    'node_modules/dep/index.js': ANSWER,
    'web/node_modules/@scope/dep/index.js': ANSWER,
    '.env': ANSWER,
    'data/big.js': ANSWER,
  };
  const p = await loading(
    ['dep', '../web/a.js', '../.env', '../data/big.js'],
    { ...local, 'coverage/index.html': '' },
    { 'web/a.js': "module.exports = require('@scope/dep');", 'panefleet.json': '{ "copy": ["data/"] }' },
  );
  expect((await p.verify()).results).toMatchObject([{ ok: true }, { ok: true }]);
  expect((await p.finish()).status).toBe('DONE');
  for (const name of Object.keys(local)) expect(p.read(name)).toBe(ANSWER);
});
