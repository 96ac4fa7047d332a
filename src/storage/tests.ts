import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import type { Run } from '../core/state.ts';
import type { Test } from '../core/tests/names.ts';
import { PRIVATE, replaceFile } from '../files/replace.ts';
import type { FleetPaths } from './paths.ts';

// The tests that a tree of BASE named under the run's checks. One that is missing costs only another run.

const fileOf = (paths: FleetPaths, run: Run, tree: string): string =>
  join(paths.run(run.id), 'tests', `${tree}.${run.policy.checks?.slice(0, 16)}.gz`);

export const storeTests = (paths: FleetPaths, run: Run, tree: string, tests: Test[]): void =>
  replaceFile(fileOf(paths, run, tree), gzipSync(JSON.stringify(tests)), {
    ...PRIVATE,
    flush: tests.length > 0 ? 'file' : undefined,
  });

export function storedTests(paths: FleetPaths, run: Run, tree: string): Test[] | undefined {
  const file = fileOf(paths, run, tree);
  const bytes = existsSync(file) ? readFileSync(file) : undefined;
  return bytes?.length ? JSON.parse(gunzipSync(bytes).toString()) : undefined;
}
