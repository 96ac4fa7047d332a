import { realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { graphLines } from '../core/plans/lines.ts';
import { placePlan } from '../core/plans/place.ts';
import { describeImport } from '../core/plans/wording.ts';
import { Problem } from '../core/problem.ts';
import { loadBundle } from '../files/bundles/load.ts';
import { isPlanIn } from '../files/plan-file.ts';
import { checkoutRoot } from '../git/history.ts';
import type * as Plans from '../plans/read.ts';
import { command, query } from '../protocol/client.ts';
import { currentFleet } from './fleet.ts';
import { readText } from './input.ts';
import { type JsonOption, show } from './output.ts';
import { showReply } from './send-command.ts';

export type PlanOptions = JsonOption & { dryRun?: boolean; tag?: string };

const MOST_MB = 32;
const NOTHING = { imported: [], units: [], unfinished: [], dropped: [] };

export async function importPlan(file: string, options: PlanOptions): Promise<void> {
  const fleet = await currentFleet();
  const { format, plan, notes } = await read(file, options.tag);
  const memory = await query(fleet, { type: 'imported', plan: plan.name });
  if (!options.dryRun) {
    // A plan that is refused starts no run.
    if (!memory) placePlan(plan, NOTHING);
    const reply = await command(fleet, { type: 'import-plan', plan });
    return showReply({ ...reply, message: [reply.message, ...notes].join('\n') }, options);
  }
  const placed = placePlan(plan, memory ?? NOTHING, { isThere: isPlanIn(fleet.root) });
  const { fresh, finished, known, later, delayed } = placed;
  const tasks = fresh.map(({ id, source, title, after, criteria = [], agent = null, at }) => ({
    id,
    source,
    title,
    after,
    criteria,
    agent,
    at,
  }));
  show(options, { format, name: plan.name, tasks, finished, known, later, delayed, notes }, () =>
    [...graphLines(fresh), describeImport(`${plan.name} (${format})`, placed, true), ...notes].join('\n'),
  );
}

export async function read(file: string, tag?: string): Promise<ReturnType<typeof Plans.readPlan>> {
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
