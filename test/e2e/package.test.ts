import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { asUser, freshClone, INSTALLING, ROOT } from '../support/fresh-clone.ts';
import { scratch } from '../support/repo.ts';

const NO_COMPILER = { CC: 'false', CXX: 'false' };
const HAS_COMPILER = process.env.CI || existsSync(join(ROOT, 'node_modules/node-pty'));

async function pack() {
  const dir = freshClone();
  symlinkSync(join(ROOT, 'node_modules'), join(dir, 'node_modules'));
  const [packed] = JSON.parse((await asUser(dir)`npm pack --json`).stdout);
  return { ...packed, tarball: join(dir, packed.filename) };
}

async function installInProject(spec, env) {
  const dir = join(scratch(), 'a project');
  mkdirSync(dir);
  writeFileSync(join(dir, 'package.json'), '{ "private": true }');
  await asUser(dir, env)`npm install --no-audit --no-fund ${spec}`;
  return join(dir, 'node_modules/.bin/panefleet');
}

async function expectWorking(panefleet, { hasPty }) {
  const run = asUser(scratch());
  expect((await run`${panefleet} demo --headless`).stdout).toContain('OUTCOME DRY-WITH-PARKED');
  const { checks } = JSON.parse((await run({ reject: false })`${panefleet} doctor --json`).stdout);
  expect(checks.find(({ name }) => name === 'node-pty').result).toBe(hasPty ? 'ok' : 'note');
}

// Only on Linux is node-pty compiled; for macOS it comes built.
const withoutCompiler = { hasPty: process.platform !== 'linux' };

test('the package is small, passes publint, and holds no sources', async () => {
  const { tarball, files, size } = await pack();
  await asUser(ROOT)`${join(ROOT, 'node_modules/.bin/publint')} run --strict ${tarball}`;
  expect(size).toBeLessThan(3.5 * 2 ** 20);
  expect(
    files
      .map(({ path }) => path)
      .filter((path) => !/^(dist\/[^/.][^/]*|docs\/.*\.md|[A-Z]+(\.md)?|package\.json)$/.test(path)),
  ).toEqual([]);
});

test('the licences of the bundled libraries are shipped', () => {
  const notices = readFileSync(join(ROOT, 'dist/THIRD-PARTY-LICENSES.txt'), 'utf8');
  for (const name of ['commander', 'zod', 'ink', 'react', 'markdown-it']) {
    expect(notices).toMatch(new RegExp(`^${name} [\\d.]+ \\(MIT\\)\\n\\n[^]{0,200}Copyright`, 'm'));
  }
});

test('the JSON Schema takes a real config and refuses a mistyped one', () => {
  const isValid = new Ajv().compile(
    JSON.parse(readFileSync(join(ROOT, 'dist/panefleet.schema.json'), 'utf8')),
  );
  expect(isValid({})).toBe(true);
  expect(
    isValid({ agents: { quick: { use: 'claude' } }, checks: ['npm test'], limits: { runUsd: null } }),
  ).toBe(true);
  expect(isValid({ check: ['npm test'] })).toBe(false);
  expect(isValid({ limits: { rounds: 'three' } })).toBe(false);
});

test.runIf(HAS_COMPILER)('from a tarball, it plays the demo', INSTALLING, async () => {
  await expectWorking(await installInProject((await pack()).tarball), { hasPty: true });
});

test('from a tarball with no compiler, it plays the demo', INSTALLING, async () => {
  await expectWorking(await installInProject((await pack()).tarball, NO_COMPILER), withoutCompiler);
});

test('from a git URL with no compiler, it plays the demo', INSTALLING, async () => {
  await expectWorking(
    await installInProject(`git+${pathToFileURL(freshClone())}`, NO_COMPILER),
    withoutCompiler,
  );
});

test.runIf(HAS_COMPILER)('installed globally from a git URL, it plays the demo', INSTALLING, async () => {
  const prefix = scratch();
  await asUser(
    prefix,
  )`npm install --global --prefix ${prefix} --no-audit --no-fund git+${pathToFileURL(freshClone()).href}`;
  await expectWorking(join(prefix, 'bin/panefleet'), { hasPty: true });
});

test('in a fresh clone, npm start installs, builds and plays the demo', INSTALLING, async () => {
  const { stdout } = await asUser(freshClone(), NO_COMPILER)`npm start`;
  expect(stdout).toContain('OUTCOME DRY-WITH-PARKED');
});
