import { resolveAgent } from '../../agents/resolve.ts';
import type { CommandOf } from '../../core/commands.ts';
import type { NewTask, Order } from '../../core/inputs.ts';
import { acceptanceCriteria } from '../../core/markdown.ts';
import { oneLine } from '../../core/text.ts';
import { checkoutRoot } from '../../git/history.ts';
import { missionTask } from '../../missions/task.ts';
import type { Host } from '../context.ts';
import { storePrompt } from '../files.ts';
import type { FleetPaths } from '../paths.ts';

/** A mission is read from the checkout that the person stands in, and pinned there and then. */
export async function addOrder(
  { paths, settings }: Host,
  add: CommandOf<'add'>,
  cwd: string,
): Promise<Order> {
  const { unit, agent, after, criteria: given, fix, prompt } = add;
  if (agent !== undefined) resolveAgent(agent, settings.config());
  if (prompt !== null)
    return {
      type: 'add',
      unit,
      agent,
      after,
      task: { ...taskFrom(paths, prompt), given, fix, verification: [] },
    };

  const mission = missionTask(await checkoutRoot(cwd), unit);
  const title = oneLine(mission.objective || `mission ${unit}`, TITLE_LENGTH);
  const task = {
    prompt: storePrompt(paths, mission.prompt),
    title,
    listed: mission.criteria,
    given,
    fix,
    verification: mission.verification,
  };
  return { type: 'add', unit, agent, after, task };
}

const TITLE_LENGTH = 160;

/** Stores a prompt, and reads its title and its own list of criteria. */
export function taskFrom(paths: FleetPaths, prompt: string): Pick<NewTask, 'prompt' | 'title' | 'listed'> {
  const firstLine = /[^\s#].{0,1000}/.exec(prompt)?.[0] ?? '';
  return {
    prompt: storePrompt(paths, prompt),
    title: oneLine(firstLine, TITLE_LENGTH),
    listed: acceptanceCriteria(prompt),
  };
}
