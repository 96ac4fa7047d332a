import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import type { Run } from '../core/state.ts';
import type { Test } from '../core/tests/names.ts';
import { PRIVATE, replaceFile } from '../files/replace.ts';
import type { FleetPaths } from './paths.ts';

// The tests that passed under the run's checks, by tree or by a pass's key. One that is missing costs only another run.

const fileOf = (paths: FleetPaths, run: Run, name: string): string =>
  join(paths.run(run.id), 'tests', `${name}.${run.policy.checks?.slice(0, 16)}.gz`);

export const storeTests = (paths: FleetPaths, run: Run, name: string, tests: Test[]): void =>
  replaceFile(fileOf(paths, run, name), gzipSync(JSON.stringify(tests)), {
    ...PRIVATE,
    flush: tests.length > 0 ? 'file' : undefined,
  });

export function storedTests(paths: FleetPaths, run: Run, name: string): Test[] | undefined {
  const file = fileOf(paths, run, name);
  const bytes = existsSync(file) ? readFileSync(file) : undefined;
  return bytes?.length ? JSON.parse(gunzipSync(bytes).toString()) : undefined;
}

/** What the keys of passes are made with. It stays out of the journal; without it, checks are only run again. */
export function saltOf(paths: FleetPaths, run: Run): Buffer {
  const file = join(paths.run(run.id), 'tests', 'salt');
  const known = existsSync(file) ? readFileSync(file) : undefined;
  if (known?.length) return known;
  const salt = randomBytes(32);
  replaceFile(file, salt, PRIVATE);
  return salt;
}
