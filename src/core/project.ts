import { type CheckLines, linesOf } from './check-lines.ts';
import type { Config, SavedConfig } from './config.ts';
import { readPackage } from './tests/judges.ts';

/** The names at the top of a commit, and the text of those that are `MANIFESTS`. */
export type Top = Map<string, string>;

export const MANIFESTS =
  /^(package\.json|pyproject\.toml|setup\.cfg|tox\.ini|(GNU)?[Mm]akefile|requirements[\w.-]*\.txt)$/;

export const NO_LINES: CheckLines = { setup: [], checks: [] };

/** A config that names its checks gets no setup that it did not ask for. */
export const withLines = (saved: SavedConfig, found: CheckLines): Config => ({
  ...saved,
  ...linesOf(saved.setup ?? (saved.checks ? [] : found.setup), saved.checks ?? found.checks),
});

/** The project's own commands to install and to test, for each of its languages; failing those, make's. Lines that are `forGood` install even while there is nothing to install. */
export function findLines(top: Top, tests: { python?: boolean; bun?: boolean }, forGood = false): CheckLines {
  const found = [node(top, tests.bun, forGood), python(top, tests.python), cargo(top), go(top)].filter(
    (lines) => !!lines,
  );
  if (found.length === 0) return make(top) ?? NO_LINES;
  return { setup: found.flatMap(({ setup }) => setup), checks: found.flatMap(({ checks }) => checks) };
}

function node(top: Top, hasBunTests = false, forGood = false): CheckLines | undefined {
  const json = readPackage(top.get('package.json') ?? '');
  const script = json.scripts?.test;
  const manager = managerOf(top);
  const hasScript = typeof script === 'string' && !/no test specified|^\s*$/.test(script);
  if (!hasScript && !(manager === 'bun' && hasBunTests)) return undefined;

  const isBerry = top.has('.yarnrc.yml') || /^yarn@(?!1\.)/.test(String(json.packageManager));
  const frozen =
    manager === 'npm'
      ? 'npm ci'
      : `${manager} install ${manager === 'yarn' && isBerry ? '--immutable' : '--frozen-lockfile'}`;
  const loose = manager === 'npm' ? 'npm install --no-package-lock' : `${manager} install`;
  const needs = ['dependencies', 'devDependencies', 'workspaces'].some(
    (key) => Object.keys(json[key] ?? {}).length > 0,
  );
  // These would wait for changes for ever.
  const watch =
    hasScript &&
    (/--watch(All)?(?=\s|$)/.exec(script)?.[0] ?? (/react-scripts/.test(script) && '--watchAll'));
  const once = watch ? `${manager === 'npm' ? ' --' : ''} ${watch}=false` : '';
  return {
    setup: isLockedBy(top, manager) ? [frozen] : needs || forGood ? [loose] : [],
    checks: [`${manager === 'bun' && hasScript ? 'bun run' : manager} test${once}`],
  };
}

const LOCKS = {
  pnpm: ['pnpm-lock.yaml'],
  yarn: ['yarn.lock'],
  bun: ['bun.lock', 'bun.lockb'],
  npm: ['package-lock.json', 'npm-shrinkwrap.json'],
};
type Manager = keyof typeof LOCKS;

const isLockedBy = (top: Top, manager: Manager): boolean => LOCKS[manager].some((lock) => top.has(lock));

export function managerOf(top: Top): Manager {
  const { packageManager } = readPackage(top.get('package.json') ?? '');
  const named = /^(npm|pnpm|yarn|bun)@/.exec(String(packageManager))?.[1] as Manager | undefined;
  return named ?? (Object.keys(LOCKS) as Manager[]).find((name) => isLockedBy(top, name)) ?? 'npm';
}

function python(top: Top, hasTests = false): CheckLines | undefined {
  if (!hasTests) return undefined;
  const project = top.get('pyproject.toml') ?? '';
  const table = (name: string) =>
    project.split(/^(?=\[)/m).find((each) => each.startsWith(`[${name}]`)) ?? '';
  const setsIn = (name: string) =>
    ['test', 'tests', 'testing', 'dev'].filter((set) => new RegExp(`^${set} *=`, 'm').test(table(name)));
  const extras = setsIn('project.optional-dependencies');
  const groups = setsIn('dependency-groups');
  if (top.has('uv.lock')) {
    const sets = [
      ...extras.map((extra) => ` --extra ${extra}`),
      ...groups.map((group) => ` --group ${group}`),
    ];
    const pytest = /["']pytest/.test(project) ? '' : ' --with pytest';
    return {
      setup: [`uv sync --locked${sets.join('')}`],
      checks: [`uv run --no-sync${pytest} python -m pytest`],
    };
  }
  const files = [...top.keys()].filter((name) => /^requirements([_.-](dev|tests?))?\.txt$/.test(name));
  const isPackage = top.has('setup.py') || /^\[(project|tool\.poetry)\]/m.test(project);
  const wanted = [
    ...(isPackage ? [extras.length > 0 ? `-e '.[${extras.join(',')}]'` : '-e .'] : []),
    ...files.map((name) => `-r ${name}`),
    ...groups.map((group) => `--group ${group}`),
  ];
  if (wanted.length === 0) return { setup: [], checks: ['python3 -m pytest'] };
  // Only a recent pip knows of groups.
  const upgrade = groups.length > 0 ? ['.venv/bin/pip install --upgrade pip'] : [];
  return {
    setup: ['python3 -m venv .venv', ...upgrade, `.venv/bin/pip install ${wanted.join(' ')} pytest`],
    checks: ['.venv/bin/python -m pytest'],
  };
}

const cargo = (top: Top): CheckLines | undefined =>
  top.has('Cargo.toml') ? { setup: [], checks: ['cargo test --workspace'] } : undefined;

/** Only with -v does it name the tests that pass. */
const go = (top: Top): CheckLines | undefined =>
  top.has('go.mod') ? { setup: [], checks: ['go test -v ./...'] } : undefined;

function make(top: Top): CheckLines | undefined {
  const text = top.get('GNUmakefile') ?? top.get('makefile') ?? top.get('Makefile') ?? '';
  const targets = [...text.matchAll(/^([\w. -]+)::?(?!:?=)/gm)].flatMap(([, names = '']) =>
    names.trim().split(/ +/),
  );
  const target = ['test', 'check', 'tests'].find((name) => targets.includes(name));
  return target ? { setup: [], checks: [`make ${target}`] } : undefined;
}

export const describeFound = ({ setup, checks }: CheckLines): string =>
  `panefleet.json names no checks, so the project's own are used: ${[...setup, ...checks].map((line) => `\`${line}\``).join(', then ')}`;
