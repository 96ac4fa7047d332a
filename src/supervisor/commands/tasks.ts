import { resolveAgent } from '../../agents/resolve.ts';
import type { CommandOf } from '../../core/commands.ts';
import { isInBase } from '../../core/delivery/state.ts';
import { ANY } from '../../core/hosts/names.ts';
import type { PreparedCommand } from '../../core/inputs.ts';
import { patternedBranch, unitOf } from '../../core/lookup.ts';
import { acceptanceCriteria, titleOf } from '../../core/markdown.ts';
import { badInput, refused } from '../../core/problem.ts';
import type { NewTask } from '../../core/results.ts';
import { requireAddable } from '../../core/rules/backlog.ts';
import { freeId } from '../../core/rules/ids.ts';
import { oneLine } from '../../core/text.ts';
import { branchHead } from '../../git/branches.ts';
import { checkoutRoot } from '../../git/history.ts';
import { gitIdentity } from '../../git/identity.ts';
import { missionTask } from '../../missions/task.ts';
import { storePrompt } from '../../storage/files.ts';
import type { FleetPaths } from '../../storage/paths.ts';
import type { Context } from '../context.ts';
import type { Store } from '../store.ts';
import { checkOutAdopted, findAdopted } from './adopt.ts';
import type { Asker } from './asker.ts';

type Addition = Extract<PreparedCommand, { type: 'add' }>;

const TITLE_LENGTH = 160;

/** A mission is read from the checkout that the person stands in, and pinned there and then. */
export async function prepareAdd(
  context: Context,
  add: CommandOf<'add'>,
  { cwd, id: cause }: Asker,
): Promise<Addition> {
  const { paths, settings, store } = context;
  const { agent, after, criteria: given, fix, kind, model, host, from, dispatch } = add;
  if (agent !== undefined) resolveAgent(agent, settings.config());
  if (kind === 'research' && (fix || from))
    throw badInput('Research makes no commits, so it can be no fix and adopt no branch.');
  if (kind === 'plan' && from && add.prompt === null)
    throw badInput(
      'With no task, nothing is built, so there is nothing to plan.\nSay what is wanted with --prompt TEXT.',
    );
  const adopted = from === undefined ? null : await findAdopted(context, from, cwd);
  const prompt = add.prompt ?? adopted?.prompt;
  const own =
    prompt === undefined
      ? await fromMission(paths, add.unit ?? '', cwd)
      : { ...taskFrom(paths, prompt), verification: [] };
  const task = {
    ...own,
    given,
    fix,
    ...(kind && { kind }),
    ...(model && { model }),
    ...(host && host !== ANY && { host }),
    ...(adopted && { adopted: adopted.sha }),
  };
  const unit = add.unit ?? nameFor(store, cause, task);
  const addition: Addition = { type: 'add', unit, agent, after, task, dispatch };
  const branch = patternedBranch(store.run, unit);
  const isNew = !store.run.units.has(unit) && !store.hasDone(cause);
  if (branch && isNew && (await branchHead(paths.root, branch)))
    throw badInput(`There is a branch ${branch} already, which ${unit} would need.\nChoose another id.`);
  if (!adopted) return addition;
  const whole = add.prompt === null;
  if (whole && !store.hasDone(cause)) {
    requireAddable(store.run, addition);
    const early = after.find((id) => !isInBase(unitOf(store.run, id)));
    if (early)
      throw refused(
        `${from} is built already, so it cannot wait for ${early}.\nAdopt it once that is merged, or give it a task with --prompt TEXT.`,
      );
    await checkOutAdopted(context, unit, adopted.sha);
  }
  const author = await gitIdentity(paths.root, settings.latest());
  return { ...addition, adoption: { startSha: adopted.startSha, author, whole } };
}

/** For a unit that was given no id. A command that is sent again after a crash has its name already. */
export function nameFor(
  store: Store,
  cause: string,
  { prompt, title }: Pick<NewTask, 'prompt' | 'title'>,
): string {
  const named =
    store.hasDone(cause) && [...store.run.units.values()].findLast(({ task }) => task.prompt === prompt);
  return named ? named.id : freeId(store.run, title);
}

/** Stores a prompt, and reads its title and its own list of criteria. */
export function taskFrom(paths: FleetPaths, prompt: string): Pick<NewTask, 'prompt' | 'title' | 'listed'> {
  return {
    prompt: storePrompt(paths, prompt),
    title: oneLine(titleOf(prompt), TITLE_LENGTH),
    listed: acceptanceCriteria(prompt),
  };
}

async function fromMission(
  paths: FleetPaths,
  id: string,
  cwd: string,
): Promise<Omit<NewTask, 'given' | 'fix'>> {
  const { objective, prompt, criteria: listed, verification } = missionTask(await checkoutRoot(cwd), id);
  return {
    prompt: storePrompt(paths, prompt),
    title: oneLine(objective || `mission ${id}`, TITLE_LENGTH),
    listed,
    verification,
  };
}
