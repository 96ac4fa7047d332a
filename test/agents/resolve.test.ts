import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { defaultBuilder, resolveAgent } from '../../src/agents/resolve.ts';
import { configSchema } from '../../src/core/config.ts';
import { findProgram } from '../../src/files/find-program.ts';
import { checkoutAt, scratch } from '../support/repo.ts';

const resolve = (name, agents = {}) => resolveAgent(name, configSchema.parse({ agents }));

test('a variant runs its built-in with more arguments', () => {
  const quick = resolve('quick', { quick: { use: 'claude', args: ['--model', 'haiku'] } });
  expect(quick).toMatchObject({ name: 'quick', program: 'claude', args: ['--model', 'haiku'] });
});

test('an entry named like a built-in adjusts it, and its rules come first', () => {
  const rules = [{ name: 'mine', activity: 'idle', title: 'done' }];
  const codex = resolve('codex', { codex: { args: ['--search'], rules } });
  expect(codex).toMatchObject({ program: 'codex', args: ['--search'] });
  expect(codex.rules.slice(0, 2).map(({ name }) => name)).toEqual(['mine', 'codex/dialog']);
});

test('a command outranks the built-in of its name', () => {
  const agent = resolve('claude', { claude: { command: ['mine', '-v'], args: ['-x'] } });
  expect(agent).toMatchObject({ program: 'mine', args: ['-v', '-x'], hasStopHook: false });
});

test.each(['clod', 'constructor'])('the unknown agent %s is bad input that names the known ones', (name) => {
  expect(() => resolve(name, { mine: { command: ['mine'] } })).toThrow(
    expect.objectContaining({
      status: 2,
      message: expect.stringContaining('claude, codex, gemini, opencode, copilot, pi, mine'),
    }),
  );
});

test('an entry that says nothing to run is bad input', () => {
  expect(() => resolve('mine', { mine: { args: ['-v'] } })).toThrow('"use" or "command"');
});

test.each([
  ['claude', [], true],
  ['claude', ['--bare'], false],
  ['codex', [], false],
  ['codex', ['--dangerously-bypass-hook-trust'], true],
  ['gemini', [], false],
  ['opencode', [], true],
  ['opencode', ['--pure'], false],
])('whether %s %j has a stop hook is %s', (name, args, expected) => {
  expect(resolve(name, { [name]: { args } }).hasStopHook).toBe(expected);
});

test('the default builder is the first built-in that can be run', () => {
  const { dir, write } = checkoutAt(scratch());
  write({ 'a/claude': 'not executable', 'a/codex/file': 'a folder', 'a/opencode': '', 'b/gemini': '' });
  for (const program of ['a/opencode', 'b/gemini']) chmodSync(join(dir, program), 0o755);

  expect(defaultBuilder(`${dir}/a:${dir}/b`)).toBe('gemini');
  expect(defaultBuilder(`${dir}/none`)).toBeNull();
  expect(defaultBuilder(undefined)).toBeNull();
  expect(findProgram('./b/gemini', undefined, dir)).toBe(join(dir, 'b/gemini'));
});
