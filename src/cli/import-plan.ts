import { graphLines } from '../core/plans/lines.ts';
import { placePlan } from '../core/plans/place.ts';
import { describeImport } from '../core/plans/wording.ts';
import { isPlanIn } from '../files/plan-file.ts';
import { command, query } from '../protocol/client.ts';
import { currentFleet } from './fleet.ts';
import { type JsonOption, show } from './output.ts';
import { readPlanAt } from './read-plan.ts';
import { showReply } from './send-command.ts';

export type PlanOptions = JsonOption & { dryRun?: boolean; tag?: string };

const NOTHING = { imported: [], units: [], unfinished: [], dropped: [] };

export async function importPlan(file: string, options: PlanOptions): Promise<void> {
  const fleet = await currentFleet();
  const { format, plan, notes } = await readPlanAt(file, options.tag);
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
