import { rmSync, writeFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { configFile, readConfig } from '../../src/config/read.ts';
import { watchConfig } from '../../src/config/watch.ts';
import { scratch } from '../support/repo.ts';

function rootWith(text) {
  const root = scratch();
  writeFileSync(configFile(root), text);
  return root;
}

test('no file means the defaults', () => {
  expect(readConfig(scratch())).toMatchObject({ delivery: 'local', reviewers: [], limits: { rounds: 3 } });
});

test('a BOM, CRLF, comments and trailing commas are fine', () => {
  const text =
    '\ufeff{\r\n// Ours.\r\n"agents": {"mine": {"command": ["a"]}, "claude": {"args": ["b"]}},\r\n"builder": "mine", "copy": ["./a/../..b"], "limits": {"runUsd": null,},}';
  expect(readConfig(rootWith(text))).toMatchObject({ builder: 'mine', limits: { runUsd: null, rounds: 3 } });
});

test.each([
  ['{\n  "checks": []\n  "setup": []}', 'line 3, column 3: a comma is missing'],
  ["{'checks': []}", 'straight double quotes'],
  ['', 'the file is empty'],
  ['[]', 'the file must be an object'],
  ['{"limits": {"rounds": 1,\n"rounds": 2}}', 'line 2, column 1: "rounds" is given twice'],
  ['{"reviewer": []}', 'unknown key "reviewer". Did you mean "reviewers"?'],
  ['{"limits": {"RUNUSD": 1}}', 'Did you mean "runUsd"?'],
  ['{"rounds": 1}', 'Did you mean "limits.rounds"?'],
  ['{"limits": {"checks": []}}', 'Did you mean "checks" at the top level?'],
  ['{"agents": {"a": {"comand": ["a"]}}}', '"agents.a.comand". Did you mean "command"?'],
  ['{"agents": {"claude": {"rules": [{"nam": "a"}]}}}', '"agents.claude.rules[0].nam". Did you mean "name"?'],
  ['{"checks": "npm test"}', '"checks" must be a list in [ ], but it is "npm test"'],
  ['{"limits": {"rounds": 1.5}}', '"limits.rounds" must be a whole number'],
  ['{"limits": {"runUsd": 0}}', 'must be more than 0, but it is 0. null lifts a limit'],
  ['{"delivery": "push"}', 'one of "local", "pr", "contribute"'],
  ['{"builder": "claud"}', 'unknown agent "claud". Did you mean "claude"?'],
  ['{"reviewers": ["codex", "toString"]}', '"reviewers[1]" names the unknown agent'],
  ['{"sandbox": {"host": []}}', 'unknown key "sandbox.host". Did you mean "hosts"?'],
  ['{"sandbox": {"hosts": ["https://example.com"]}}', '"sandbox.hosts[0]" must be a host'],
  ['{"sandbox": {"hosts": ["localhost"]}}', 'needs a port'],
  ['{"agents": {"claude": {"sandbox": "off"}}}', '"agents.claude.sandbox" must be true, false, or lists'],
  ['{"triager": "x"}', '"triager" names the unknown agent'],
  ['{"agents": {"a": {}}}', '"agents.a" needs "use"'],
  ['{"agents": {"a": {"use": "claude", "command": ["a"]}}}', 'not both'],
  ['{"copy": ["a/../../b"]}', 'inside the checkout'],
  ['{"copy": ["/etc/hosts"]}', 'inside the checkout'],
  ['{"copy": ["./"]}', 'inside the checkout'],
])('refuses %j', (text, message) => {
  expect(() => readConfig(rootWith(text))).toThrow(
    expect.objectContaining({ status: 2, message: expect.stringContaining(message) }),
  );
});

test('refuses what is too large or too deep', () => {
  expect(() => readConfig(rootWith(' '.repeat(2 ** 20 + 1)))).toThrow('limit of 1 MB');
  expect(() => readConfig(rootWith('['.repeat(200_000)))).toThrow('nested too deeply');
});

test('the watcher gives each saved config or its error, and nothing for a half-done save', async () => {
  const root = scratch();
  const seen = [];
  const watcher = watchConfig(root, (reading) => seen.push(reading.config?.delivery ?? 'problem'));
  onTestFinished(watcher.close);
  const save = (text) => writeFileSync(configFile(root), text);

  save('{"delivery": "pr"}');
  expect(watcher.refresh().config.delivery).toBe('pr');
  for (const step of [() => rmSync(configFile(root)), () => save(''), () => save('{"deliv')]) {
    step();
    expect(watcher.refresh().config.delivery).toBe('pr');
  }
  save('{"delivery": "contribute"}');
  await expect.poll(() => seen).toEqual(['pr', 'contribute']);
  save('{');
  await expect.poll(() => seen.at(-1)).toBe('problem');
  rmSync(configFile(root));
  await expect.poll(() => seen.at(-1)).toBe('local');
});
