import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { isUsualInstall, whyNotShared } from '../../src/core/installs.ts';

const why = (files, line = 'npm ci') =>
  whyNotShared(line, new Map(Object.entries({ 'package.json': '{}', ...files })));

test('an install is a usual one only if it is alone on its line, and names no package or place', () => {
  const usual = ['npm ci', 'yarn', 'yarn install --immutable', 'pnpm i --frozen-lockfile', 'bun install'];
  const others = ['npm ci && npm run build', 'npm install left-pad', 'npm ci --prefix web', 'yarn build'];
  expect([...usual, ...others].filter(isUsualInstall)).toEqual(usual);
});

test.for([
  ['pnpm-lock.yaml', 'overrides:\n  ms: file:./vendor/ms\n'],
  ['package-lock.json', '{ "resolved": "file:vendor/ms.tgz" }'],
  ['yarn.lock', 'ms@./vendor/ms.tgz:\n  resolved "./vendor/ms.tgz#0123"\n'],
  ['yarn.lock', '"ms@portal:./vendor/ms::locator=app":\n'],
  ['bun.lock', '{ "ms": ["ms@file:vendor/ms", {}] }'],
])('a file of the project that only %s names keeps the install from being shared', ([lock, text]) => {
  expect(why({ [lock]: text })).toBe(`${lock} depends on files of the project`);
});

test('packages from a registry do not, whatever they are called', () => {
  const real = readFileSync(new URL('../runners/package-lock.json', import.meta.url), 'utf8');
  expect(why({ 'package-lock.json': real })).toBe(null);
  expect(why({ 'pnpm-lock.yaml': '  file: 0.2.2\n  exec:\n    version: 1.0.0\n' })).toBe(null);
});

test("a workspace's install script does, unless scripts are off, and a fixture's does not", () => {
  const files = { 'yarn.lock': '', 'web/package.json': '{"scripts":{"prepare":"tsc"}}' };
  const workspaces = { ...files, 'package.json': '{"workspaces":["web"]}' };
  expect([why(files), why(workspaces), why(workspaces, 'yarn --ignore-scripts')]).toEqual([
    null,
    'web/package.json has a prepare script',
    null,
  ]);
});
