import { realpathSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { MOST_TASKS, type ReadPlan } from '../core/plan.ts';
import { badInput } from '../core/problem.ts';
import { backlogRoot, backlogRootOf, isBacklogTask, readBacklog } from './backlog-md.ts';
import { textIfThere } from './files.ts';
import { readSource } from './formats.ts';
import type { Format, Reading } from './source.ts';

/** `path` is real, or `null` for standard input. `text` is `null` for a folder. */
export type Asked = { path: string | null; text: string | null; checkout: string; tag?: string };

const STDIN = 'standard input';
const MOST_PROMPTS_MB = 256;

export function readPlan(asked: Asked): { format: Format; plan: ReadPlan; notes: string[] } {
  const file = asked.path === null ? STDIN : nameOf(asked.path, asked.checkout);
  const { format, tasks, notes = [], name = file, identity = 'id', background = '' } = reading(asked, file);
  if (asked.tag !== undefined && format !== 'task-master')
    throw badInput(`--tag is for task-master's files, and this is ${format}.\nLeave it out.`);
  if (tasks.length === 0 && format !== 'JSON')
    throw badInput(
      `No task was found in ${file}.\nIn Markdown, a task is an item such as "- [ ] Title". To queue a file as one task: panefleet add ID --file FILE`,
    );
  if (tasks.length > MOST_TASKS)
    throw badInput(`${file} has ${tasks.length} tasks, and the limit is ${MOST_TASKS}.\nSplit it.`);
  const open = tasks.filter(({ done }) => !done);
  if (
    open.reduce((size, task) => size + background.length + (task.description?.length ?? 0), 0) >
    MOST_PROMPTS_MB * 2 ** 20
  )
    throw badInput(
      `With their spec, the tasks of ${file} come to more than ${MOST_PROMPTS_MB} MB.\nSplit the plan.`,
    );
  // Nothing says that two plans from standard input are one, so an id alone counts for nothing.
  const plan = { name, identity: name === STDIN ? 'title' : identity, background, tasks } as const;
  return { format, plan, notes: notes.filter(Boolean) };
}

function reading({ path, text, checkout, tag }: Asked, name: string): Reading {
  /** What lies beside a plan goes into prompts unasked, so a link in a cloned repository must not fetch a key. */
  const near = (folder: string, other: string): string | null => {
    const file = join(folder, other);
    const found = textIfThere(file);
    const isInside = (top: string) => realpathSync(file).startsWith(`${realpathSync(top)}/`);
    if (found === null || [checkout, dirname(file)].some(isInside)) return found;
    throw badInput(
      `${nameOf(file, checkout)} is a link to a file outside the repository.\nPut a copy in its place, if builders are to read it.`,
    );
  };
  if (path !== null && (text === null || isBacklogTask(text))) {
    const inside = text === null ? near(path, 'tasks.md') : null;
    if (inside !== null) return within({ path: join(path, 'tasks.md'), text: inside, checkout, tag });
    const root = text === null ? backlogRoot(path) : backlogRootOf(path);
    return readBacklog(root, nameOf(root, checkout), text === null ? undefined : path);
  }
  // A copy called old-tasks.md goes with old-spec.md.
  const prefix = /^(.+)tasks\.md$/.exec(basename(path ?? ''))?.[1] ?? '';
  const beside = (other: string) =>
    path === null ? null : (near(dirname(path), prefix + other) ?? near(dirname(path), other));
  try {
    return readSource({ name, text: (text ?? '').replace(/\r\n?/g, '\n'), beside, tag });
  } catch (error) {
    throw error instanceof RangeError
      ? badInput(`${name} is nested too deeply to be a plan.\nCheck that it is the right file.`)
      : error;
  }
}

function within(asked: Asked & { path: string }): Reading {
  const name = nameOf(asked.path, asked.checkout);
  return { name, ...reading(asked, name) };
}

/** The same in every worktree of the repository, and wherever that is moved. */
function nameOf(path: string, checkout: string): string {
  const inside = relative(checkout, path);
  return inside.startsWith('..') ? path : inside || '.';
}
