import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';

const SOURCE = fileURLToPath(new URL('../src', import.meta.url));

const ADAPTERS = ['panes', 'git', 'github', 'ledger', 'config', 'checks', 'agents', 'missions', 'worker'];
const CLIENT = ['protocol', 'storage'];

/** What each folder may import besides itself and the core: whole folders, or single files. */
const ALLOWED = {
  core: [],
  panes: [],
  git: ['checks/awake-clock.ts'],
  github: [],
  ledger: [],
  config: ['ledger/bytes.ts', 'ledger/saves.ts'],
  checks: ['panes'],
  agents: ['protocol/attempt-folder.ts', 'worker/guard/rules.ts'],
  missions: ['git', 'checks', 'panes'],
  storage: ['git/repository.ts', 'protocol/attempt-folder.ts', 'protocol/messages.ts'],
  protocol: ['storage', 'git/repository.ts', 'panes'],
  worker: ['git', 'agents', ...CLIENT],
  supervisor: [...ADAPTERS, ...CLIENT],
  dashboard: [...ADAPTERS, ...CLIENT],
  cli: [...ADAPTERS, ...CLIENT, 'dashboard/main.tsx', 'demo'],
  demo: [...ADAPTERS, ...CLIENT, 'cli'],
};

const files = readdirSync(SOURCE, { recursive: true })
  .filter((file) => /\.tsx?$/.test(file))
  .map((file) => {
    const text = readFileSync(join(SOURCE, file), 'utf8');
    const specifiers = [...text.matchAll(/^(?:import [^;]*?|\} )from '([^']+)';|\bimport\('([^']+)'\)/gm)];
    return {
      file,
      text,
      folder: file.split('/')[0],
      imports: specifiers.map((match) => match[1] ?? match[2]),
    };
  });

test('imports point inward', () => {
  const wrong = files.flatMap(({ file, folder, imports }) =>
    imports
      .filter((specifier) => specifier.startsWith('.'))
      .map((specifier) => relative(SOURCE, join(SOURCE, dirname(file), specifier)))
      .filter((target) => target !== '../package.json')
      .filter(
        (target) =>
          ![folder, 'core', ...ALLOWED[folder]].some((may) => target === may || target.startsWith(`${may}/`)),
      )
      .map((target) => `${file} imports ${target}`),
  );
  expect(wrong).toEqual([]);
});

test('the core imports no I/O, and reads no clock', () => {
  const core = files.filter(({ folder }) => folder === 'core');
  const packages = core.flatMap(({ imports }) => imports.filter((specifier) => !specifier.startsWith('.')));
  expect([...new Set(packages)].sort()).toEqual(['node:crypto', 'zod']);
  const impure = /\bDate\.now\(|new Date\(\)|Math\.random\(|\bprocess\.\w|\bsetTimeout\(/;
  expect(core.filter(({ text }) => impure.test(text)).map(({ file }) => file)).toEqual([]);
});

test.each([
  ['git', 'git'],
  ['tmux', 'panes'],
])('%s is run from src/%s alone', (program, home) => {
  const runs = new RegExp(`(spawn|execFile|exec)\\w*\\(\\s*'${program}'`);
  expect([...new Set(files.filter(({ text }) => runs.test(text)).map(({ folder }) => folder))]).toEqual([
    home,
  ]);
});
