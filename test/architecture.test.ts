import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';

const SOURCE = fileURLToPath(new URL('../src', import.meta.url));

const ADAPTERS = ['panes', 'git', 'github', 'ledger', 'config', 'checks', 'agents', 'missions', 'worker'];
const CLIENT = ['protocol', 'storage'];

/** What each folder may import besides itself, `core` and `files`: whole folders, or single files. */
const ALLOWED = {
  core: [],
  files: [],
  secrets: [],
  panes: [],
  git: ['checks/awake-clock.ts'],
  github: [],
  ledger: [],
  plans: [],
  config: [
    'git',
    'sandbox/home.ts',
    'storage/home.ts',
    'storage/paths.ts',
    'ledger/bytes.ts',
    'ledger/saves.ts',
  ],
  checks: ['panes'],
  sandbox: ['git', 'storage/paths.ts', 'protocol/attempt-folder.ts'],
  agents: ['protocol/attempt-folder.ts', 'worker/guard/rules.ts', 'sandbox', 'git/layout.ts'],
  missions: ['git', 'checks', 'panes'],
  storage: ['sandbox/home.ts', 'git/repository.ts', 'git/layout.ts', 'git/standing.ts'],
  protocol: ['storage', 'git/repository.ts', 'panes'],
  worker: ['git', 'agents', ...CLIENT],
  workplace: [
    'panes',
    'git',
    'checks',
    'agents',
    'sandbox',
    'missions',
    'protocol/attempt-folder.ts',
    'storage',
  ],
  supervisor: [
    ...ADAPTERS,
    ...CLIENT,
    'workplace',
    'hosts',
    'sandbox/home.ts',
    'sandbox/network/upstream.ts',
  ],
  doctor: ['agents', 'git', 'panes', 'sandbox', 'storage'],
  hosts: [...ADAPTERS, ...CLIENT, 'workplace', 'doctor', 'sandbox/home.ts', 'trying/editors.ts'],
  mcp: ['ledger/last-lines.ts', 'panes/process-table.ts', 'git/layout.ts', ...CLIENT, 'cli'],
  trying: ['panes', 'checks', ...CLIENT, 'hosts/reach.ts', 'hosts/nomad/api.ts', 'hosts/visits/visit.ts'],
  dashboard: [...ADAPTERS, ...CLIENT, 'trying'],
  cli: [
    ...ADAPTERS,
    ...CLIENT,
    'trying',
    'sandbox',
    'dashboard/main.tsx',
    'doctor',
    'plans/read.ts',
    'mcp/main.ts',
    'hosts',
    'demo',
  ],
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

const edges = files.flatMap(({ file, folder, imports }) =>
  imports
    .filter((specifier) => specifier.startsWith('.') && !specifier.endsWith('package.json'))
    .map((specifier) => ({ file, folder, target: relative(SOURCE, join(SOURCE, dirname(file), specifier)) })),
);
const importsWhere = (isWrong) =>
  edges.filter(isWrong).map(({ file, target }) => `${file} imports ${target}`);
const filesWhere = (isWrong) => files.filter(isWrong).map(({ file }) => file);
const within = (path, ...places) => places.some((place) => path === place || path.startsWith(`${place}/`));

test('imports point inward', () => {
  const shared = (folder) => (folder === 'core' ? [] : ['core', 'files', 'secrets']);
  expect(
    importsWhere(({ folder, target }) => !within(target, folder, ...shared(folder), ...ALLOWED[folder])),
  ).toEqual([]);
});

test('delivery is the one way from the core into its rules for GitHub, and no mode is told by its name', () => {
  const isOutside = (file) => within(file, 'core') && !within(file, 'core/delivery', 'core/github');
  expect(importsWhere(({ file, target }) => isOutside(file) && within(target, 'core/github'))).toEqual([]);
  expect(
    filesWhere(
      ({ file, text }) =>
        !within(file, 'worker/guard') &&
        /[!=]== '(local|pr|contribute)'|case '(local|pr|contribute)'/.test(text),
    ),
  ).toEqual([]);
});

test('the supervisor reaches panes and checkouts through a workplace, which knows no journal', () => {
  const machine = [
    'workplace/local.ts',
    'panes',
    'git/worktree.ts',
    'git/throwaway.ts',
    'git/retire.ts',
    'agents/launch.ts',
  ];
  // Its own lock and memory are in tmux too.
  const own = ['supervisor/main.ts', 'supervisor/settings.ts'];
  const reaches = ({ file, target }) =>
    within(target, ...machine) && !own.includes(file) && target !== 'panes/processes.ts';
  expect(importsWhere((edge) => edge.folder === 'supervisor' && reaches(edge))).toEqual([]);
  expect(
    importsWhere(
      ({ folder, target }) => folder === 'workplace' && /journal|queries|core\/(step|decide)/.test(target),
    ),
  ).toEqual([]);
});

test('every switch over a union of ours ends in a default that takes only what is left', () => {
  const overOthersWords = [
    'worker/guard',
    'worker/hook.ts',
    'config/faults.ts',
    'agents/records/codex-rollout.ts',
    'agents/records/copilot.ts',
  ];
  const count = (text, pattern) => text.match(pattern)?.length ?? 0;
  const closed = /\bdefault:\s+(return )?(unhandled\(|\w+ satisfies never|[^;]*(Github|ForUnit)\()/g;
  expect(
    filesWhere(
      ({ file, text }) =>
        !within(file, ...overOthersWords) && count(text, /\bswitch \(/g) !== count(text, closed),
    ),
  ).toEqual([]);
});

test('the core imports no I/O, and reads no clock', () => {
  const core = files.filter(({ folder }) => folder === 'core');
  const packages = core.flatMap(({ imports }) => imports.filter((specifier) => !specifier.startsWith('.')));
  expect([...new Set(packages)].sort()).toEqual(['markdown-it', 'node:crypto', 'zod']);
  const impure = /\bDate\.now\(|new Date\(\)|Math\.random\(|\bprocess\.\w|\bsetTimeout\(/;
  expect(core.filter(({ text }) => impure.test(text)).map(({ file }) => file)).toEqual([]);
});

test.each([
  ['git', 'git'],
  ['tmux', 'panes'],
])('%s is run from src/%s alone', (program, home) => {
  const runs = new RegExp(`(spawn|execFile|exec)\\w*\\(\\s*('${program}'|${program}Program)`);
  expect([...new Set(files.filter(({ text }) => runs.test(text)).map(({ folder }) => folder))]).toEqual([
    home,
  ]);
});
