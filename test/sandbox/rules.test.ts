import { expect, test } from 'vitest';
import { isSandboxed } from '../../src/agents/sandbox/choice.ts';
import { configSchema } from '../../src/core/config.ts';
import { sandboxAsked } from '../../src/core/sandbox/asked.ts';
import { explainFailure } from '../../src/core/sandbox/explain.ts';
import { localDatabasesIn } from '../../src/core/sandbox/hosts.ts';
import { sandboxLack } from '../../src/sandbox/available.ts';
import { seatbeltOptions } from '../../src/sandbox/seatbelt.ts';
import { scratch } from '../support/repo.ts';

const RULES = [
  { path: '/tmp', access: 'write' },
  { path: '/home/zoe/.aws', access: 'hide' },
  { path: '/home/zoe/unit', access: 'write' },
] as const;

test.each([
  [{}, 'claude', true],
  [{}, null, true],
  [{ sandbox: false }, 'gemini', false],
  [{ sandbox: false }, null, false],
  [{ sandbox: false, agents: { gemini: { sandbox: true } } }, 'gemini', true],
  [{ agents: { quick: { use: 'claude', sandbox: false } } }, 'quick', false],
  [{ agents: { codex: { args: ['--yolo'] } } }, 'codex', false],
  [{ agents: { gemini: { args: ['--sandbox'] } } }, 'gemini', false],
  [{ sandbox: { write: ['a'] }, agents: { mine: { command: ['a'] } } }, 'mine', false],
  [{ agents: { mine: { command: ['a'], sandbox: {} } } }, 'mine', true],
])('under %j, %s is sandboxed: %s', (settings, whose, expected) => {
  const config = configSchema.parse(settings);
  const HOME = scratch();
  expect(isSandboxed(config, { HOME, PATH: process.env.PATH }, whose)).toBe(expected);
  expect(isSandboxed(config, { HOME, PATH: HOME }, whose)).toBe(false);
});

test("an agent's lists add to the run's", () => {
  const { sandbox, agents } = configSchema.parse({
    sandbox: { hosts: ['a'] },
    agents: { claude: { sandbox: { hosts: ['b'] } } },
  });
  expect(sandboxAsked(sandbox, agents.claude).hosts).toEqual(['a', 'b']);
  expect(sandboxAsked(sandbox).hosts).toEqual(['a']);
});

test('a missing program is named, with the command that installs it', () => {
  expect(sandboxLack({ PATH: scratch() })).toEqual({
    why: 'bubblewrap is not installed',
    mend: expect.stringMatching(/ bubblewrap socat$/),
  });
});

test.each([
  ["/bin/sh: 1: cannot create /home/zoe/Zoë's data/a: Read-only file system", `"write": ["~/Zoë's data"]`],
  ["OSError: [Errno 30] Read-only file system: '/opt/venv/lib/left.py'", '"write": ["/opt/venv/lib"]'],
  [
    'error: failed to create directory `/opt/target`\n\nCaused by:\n  Read-only file system (os error 30)',
    '"write": ["/opt/target"]',
  ],
  ['go: mkdir /home/zoe/sdk: read-only file system', '"write": ["~/sdk"]'],
  ['touch: /opt/a/b: Operation not permitted', '"write": ["/opt/a"]'],
  ["touch: cannot touch '../a': Read-only file system", '"write": ["FOLDER"]'],
  ["ENOENT: no such file or directory, open '/home/zoe/.aws/config'", '"read": ["~/.aws"]'],
  ["chown: changing ownership of '/home/zoe/unit/a': Operation not permitted", null],
  ['Looked in /home/zoe/.aws\nAssertionError: 1 is not 2', null],
  ['Unable to locate credentials.', '"read": ["~/.aws"]'],
  ['git@example.com: Permission denied (publickey).', null],
  ['sudo: The "no new privileges" flag is set', '"sandbox": false'],
  ['kill: Operation not permitted', null],
])('%j is explained by %s', (output, line) => {
  expect(explainFailure(output, [...RULES], '/home/zoe')).toEqual(line && expect.stringContaining(line));
});

test('only databases of this machine are opened for an agent', () => {
  const text =
    'postgresql+psycopg://me:pw@localhost/shop redis://127.0.0.1:7000 mysql://localhost.example mongodb://db.example http://localhost:80';
  expect(localDatabasesIn(text)).toEqual(['localhost:5432', '127.0.0.1:7000']);
});

test("Seatbelt's profile has the rules in order, after its denials, and no path in its text", () => {
  const [, profile, ...parameters] = seatbeltOptions({ rules: [...RULES], hosts: [] });
  expect(profile).toMatch(
    /\(deny file-write\*\).*allow file-read\* file-write\* .{17}P0.*deny file-read\* file-write\* .{17}P1/s,
  );
  expect(profile).toContain('(deny network-outbound (remote ip "*:*"))');
  expect(profile).not.toContain('zoe');
  expect(parameters).toContain('P1=/home/zoe/.aws');
  expect(seatbeltOptions({ rules: [], hosts: null })[1]).not.toContain('remote ip');
});
