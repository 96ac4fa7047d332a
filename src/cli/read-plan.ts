import { realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Problem } from '../core/problem.ts';
import { loadBundle } from '../files/bundles/load.ts';
import { checkoutRoot } from '../git/history.ts';
import type * as Plans from '../plans/read.ts';
import { readText } from './input.ts';

const MOST_MB = 32;

/** The plan in a file, in a folder, or with `-` on stdin. */
export async function readPlanAt(file: string, tag?: string): Promise<ReturnType<typeof Plans.readPlan>> {
  const stats = file === '-' ? undefined : statSync(file, { throwIfNoEntry: false });
  const text = stats?.isDirectory() ? null : (await readText(file, MOST_MB)).replace(/^\uFEFF/, '');
  // A pipe has no name that would be the same next time.
  const path = stats?.isFile() || stats?.isDirectory() ? realpathSync(file) : null;
  const checkout = realpathSync(await checkoutRoot(process.cwd()));
  try {
    return loadBundle<typeof Plans>(join(import.meta.dirname, 'plans.cjs')).readPlan({
      path,
      text,
      checkout,
      tag,
    });
  } catch (error) {
    // That bundle has a class of its own for these.
    const { status, message } = error as Problem;
    throw status ? new Problem(status, message) : error;
  }
}
