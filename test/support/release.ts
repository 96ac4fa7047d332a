import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ROOT } from './fresh-clone.ts';

/** The release that wrote journals of format 1. */
const FORMAT_1 = '96703a5';

/** A shallow clone or a tarball does not have it. */
export const hasRelease = spawnSync('git', ['cat-file', '-e', FORMAT_1], { cwd: ROOT }).status === 0;

/** Builds that release from this repository's history. */
export function buildRelease() {
  const dir = mkdtempSync(join(tmpdir(), 'pf-release-'));
  const files = execFileSync(
    'git',
    ['archive', FORMAT_1, 'src', 'scripts', 'package.json', 'tsconfig.json'],
    { cwd: ROOT, maxBuffer: 2 ** 26 },
  );
  execFileSync('tar', ['-x', '-C', dir], { input: files });
  symlinkSync(join(ROOT, 'node_modules'), join(dir, 'node_modules'));
  execFileSync(process.execPath, [join(dir, 'scripts/build.mjs')]);
  return { binary: join(dir, 'dist/panefleet.cjs'), remove: () => rmSync(dir, { recursive: true }) };
}
