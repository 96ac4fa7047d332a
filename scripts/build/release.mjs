import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { root } from './source.mjs';

/** The release that wrote journals of format 1. */
export const RELEASE = '96703a5';

/** A shallow clone or a tarball does not have it. */
export const hasRelease = spawnSync('git', ['cat-file', '-e', RELEASE], { cwd: root }).status === 0;

/** Builds that release from this repository's history, with the libraries of its own lock file. */
export function buildRelease(env = process.env) {
  const dir = mkdtempSync(join(tmpdir(), 'pf-release-'));
  const paths = ['src', 'scripts', 'package.json', 'package-lock.json', 'tsconfig.json'];
  const files = execFileSync('git', ['archive', RELEASE, ...paths], { cwd: root, maxBuffer: 2 ** 26 });
  const there = { cwd: dir, env, stdio: 'pipe' };
  execFileSync('tar', ['-x'], { ...there, input: files });
  const plainly = ['--include=dev', '--ignore-scripts', '--prefer-offline', '--no-audit', '--no-fund'];
  execFileSync('npm', ['ci', ...plainly, `--prefix=${dir}`], there);
  execFileSync(process.execPath, ['scripts/build.mjs'], there);
  return { binary: join(dir, 'dist/panefleet.cjs'), remove: () => rmSync(dir, { recursive: true }) };
}
