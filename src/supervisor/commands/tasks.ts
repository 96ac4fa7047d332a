import { resolveAgent } from '../../agents/resolve.ts';
import type { CommandOf } from '../../core/commands.ts';
import type { PreparedCommand } from '../../core/inputs.ts';
import { acceptanceCriteria } from '../../core/markdown.ts';
import type { NewTask } from '../../core/results.ts';
import { oneLine } from '../../core/text.ts';
import { checkoutRoot } from '../../git/history.ts';
import { missionTask } from '../../missions/task.ts';
import { storePrompt } from '../../storage/files.ts';
import type { FleetPaths } from '../../storage/paths.ts';
import type { Services } from '../context.ts';

/** A mission is read from the checkout that the person stands in, and pinned there and then. */
export async function prepareAdd(
  { paths, settings }: Services,
  add: CommandOf<'add'>,
  cwd: string,
): Promise<PreparedCommand> {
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
