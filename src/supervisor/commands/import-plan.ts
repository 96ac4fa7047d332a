import { patternedBranch } from '../../core/lookup.ts';
import type { ReadPlan } from '../../core/plan.ts';
import { memoryOf } from '../../core/plans/memory.ts';
import { placePlan } from '../../core/plans/place.ts';
import { describeImport } from '../../core/plans/wording.ts';
import { isPlanIn } from '../../files/plan-file.ts';
import { branchNames } from '../../git/branch-names.ts';
import type { Context } from '../context.ts';
import type { Asker, Said } from './asker.ts';
import { prepareTasks } from './plan-tasks.ts';

export async function importPlan(context: Context, plan: ReadPlan, asker: Asker): Promise<Said> {
  const { store, paths } = context;
  // A pattern with no run in it gives the branch of an earlier plan's T001 to this one's too.
  const branches = new Set(store.run.policy.branch ? await branchNames(paths.root) : []);
  const isTaken = (id: string) => branches.has(patternedBranch(store.run, id) ?? '');
  const memory = memoryOf(store.run, plan.name);
  const placed = placePlan(plan, memory, { isTaken, isThere: isPlanIn(paths.root) });
  const tasks = await prepareTasks(context, placed.fresh, plan.background);
  // Another command may have come in while the prompts were stored.
  const now = memoryOf(store.run, plan.name);
  const gist = ({ unfinished: _, ...rest }: typeof memory) => JSON.stringify(rest);
  if (gist(now) !== gist(memory)) return importPlan(context, plan, asker);

  const { imported, delayed, moved } = placed;
  asker.put({ type: 'import-plan', plan: plan.name, tasks, imported, delayed, moved });
  const next = tasks.length > 0 && !store.run.autopilot ? '\nTo have them built: panefleet run' : '';
  return { status: 0, message: describeImport(plan.name, placed) + next, about: tasks.map(({ id }) => id) };
}
