import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

// Installs the dependencies of the package in the given folder, unless they are as its lock file has them.
const folder = resolve(import.meta.dirname, '..', process.argv[2] ?? '.');
const readJson = (...path) => JSON.parse(readFileSync(join(folder, ...path), 'utf8'));

const { packages } = readJson('package-lock.json');
const isInstalled = (path) =>
  existsSync(join(folder, path, 'package.json')) &&
  readJson(path, 'package.json').version === packages[path].version;
const needed = Object.keys({ ...packages[''].dependencies, ...packages[''].devDependencies });

if (!needed.every((name) => isInstalled(`node_modules/${name}`))) {
  // npm hands its own settings down, such as the --global of an install from a git URL.
  const here = ['--global=false', '--location=project', '--dry-run=false', `--prefix=${folder}`];
  const { status, error } = spawnSync('npm', ['ci', '--include=dev', '--no-audit', '--no-fund', ...here], {
    cwd: folder,
    stdio: ['ignore', 2, 2],
  });
  if (error) throw error;
  process.exitCode = status ?? 1;
}
