import { expect, test } from 'vitest';
import { configSchema } from '../../src/core/config.ts';
import { configDiff, safePart } from '../../src/core/config-change.ts';
import { findLines, withLines } from '../../src/core/project.ts';

const node = (more) => JSON.stringify({ scripts: { test: 'jest' }, ...more });
const PYTHON = '[project]\nname = "a"\n\n[project.optional-dependencies]\ndocs = []\ntest = ["pytest"]\n';

test.each([
  [{ 'package.json': `\ufeff${node()}` }, ['npm test']],
  [
    { 'package.json': node({ devDependencies: { jest: '1' } }) },
    ['npm install --no-package-lock', 'npm test'],
  ],
  [{ 'package.json': node(), 'bun.lock': '' }, ['bun install --frozen-lockfile', 'bun run test']],
  [
    { 'package.json': node({ packageManager: 'yarn@4.1.0' }), 'yarn.lock': '', 'package-lock.json': '' },
    ['yarn install --immutable', 'yarn test'],
  ],
  [{ 'package.json': node({ scripts: { test: 'react-scripts test' } }) }, ['npm test -- --watchAll=false']],
  [{ 'package.json': node({ scripts: { test: 'echo "Error: no test specified" && exit 1' } }) }, []],
  [{ 'package.json': '{}', 'bun.lock': '' }, ['bun install --frozen-lockfile', 'bun test']],
  [{ 'package.json': '{', Makefile: 'test := 1\nall check: a\n\t./a\n' }, ['make check']],
  [
    { 'pyproject.toml': PYTHON, 'uv.lock': '' },
    ['uv sync --locked --extra test', 'uv run --no-sync python -m pytest'],
  ],
  [
    { 'pyproject.toml': PYTHON, 'requirements-dev.txt': '' },
    [
      'python3 -m venv .venv',
      ".venv/bin/pip install -e '.[test]' -r requirements-dev.txt pytest",
      '.venv/bin/python -m pytest',
    ],
  ],
  [{ 'Cargo.toml': '', 'go.mod': '', Makefile: 'test:\n' }, ['cargo test --workspace', 'go test -v ./...']],
])('the commands of %j', (files, lines) => {
  const { setup, checks } = findLines(new Map(Object.entries(files)), {
    python: 'pyproject.toml' in files,
    bun: true,
  });
  expect([...setup, ...checks]).toEqual(lines);
});

const FOUND = { setup: ['npm ci'], checks: ['npm test'] };

test.each([
  [{}, FOUND],
  [{ setup: [] }, { setup: [], checks: ['npm test'] }],
  [{ checks: ['make'] }, { setup: [], checks: ['make'] }],
  [{ checks: [] }, { setup: [], checks: [] }],
])('what is found fills in %j', (saved, lines) => {
  expect(withLines(configSchema.parse(saved), FOUND)).toMatchObject(lines);
});

test("a first reviewer and a notify line that may be a worker's wait", () => {
  const before = configSchema.parse({});
  const after = configSchema.parse({ reviewers: ['codex'], notify: 'curl' });
  expect(configDiff(before, safePart(before, withLines(before, FOUND), after))).toEqual([]);
});

test("of a save that may be a worker's, only what cannot weaken the judgement applies", () => {
  const before = configSchema.parse({ reviewers: ['codex'], protect: ['db'] });
  const after = configSchema.parse({
    checks: ['true'],
    reviewers: ['codex'],
    agents: { codex: { command: ['true'] } },
    protect: ['db', '!db/a'],
    passEnv: ['GH_TOKEN'],
    limits: { rounds: 5 },
  });

  expect(configDiff(before, safePart(before, withLines(before, FOUND), after))).toEqual([
    '- "limits.rounds": 3',
    '+ "limits.rounds": 5',
    '+ "checks": ["npm test","true"]',
    '+ "setup": ["npm ci"]',
  ]);
});
