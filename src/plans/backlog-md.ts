import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { parseDocument } from 'yaml';
import type { ReadTask } from '../core/plan.ts';
import { badInput } from '../core/problem.ts';
import { criteriaIn } from '../core/prose/criteria.ts';
import { linesOf, splitFrontMatter } from '../core/prose/lines.ts';
import { oneLine } from '../core/text.ts';
import { textIfThere } from './files.ts';
import { flattenGroups } from './groups.ts';
import { background, written } from './prose.ts';
import type { Reading } from './source.ts';

/** Where tasks are kept, and what lying there says of one. An id that was archived may be given out again. */
const PLACES = {
  tasks: {},
  completed: { done: true },
  drafts: { later: true },
  'archive/tasks': { done: true },
};

export const isBacklogTask = (text: string): boolean => {
  const { front } = splitFrontMatter(text);
  return ['id', 'title', 'status'].every((key) => new RegExp(`^${key}:`, 'm').test(front ?? ''));
};

/** The folder that has `tasks` in it, given that folder, the project, or any folder of tasks. */
export function backlogRoot(folder: string): string {
  const root = ['.', 'backlog', '.backlog']
    .map((name) => join(folder, name))
    .findLast((each) => existsSync(join(each, 'tasks')));
  return root ?? (basename(folder) === 'tasks' ? dirname(folder) : folder);
}

/** The same for one task's file. One that lies in no `tasks` belongs to no backlog that happens to be near. */
export const backlogRootOf = (file: string): string =>
  basename(dirname(file)) === 'tasks' ? dirname(dirname(file)) : dirname(file);

/** With `only`, that one task's file and its subtasks are taken, and the rest of its backlog says what it waits for. */
export function readBacklog(root: string, name: string, only?: string): Reading {
  const statuses = listOf(
    fieldsOf(textIfThere(join(root, 'config.yml')) ?? '', ['statuses'], `${name}/config.yml`).statuses,
  );
  const finished = new Set(['done', statuses.at(-1)?.toLowerCase()]);
  const isLoose = only ? dirname(only) === root : !existsSync(join(root, 'tasks'));
  const places = isLoose ? { '.': {} } : PLACES;
  const ids = new Map<string, string>();
  const tasks = Object.entries(places).flatMap(([place, standing]) => {
    const read = filesIn(join(root, place), only).flatMap((file) => {
      const text = textIfThere(file) ?? '';
      if (!isBacklogTask(text)) return [];
      return { ...taskOf(text, join(name, relative(root, file)), finished), ...standing };
    });
    const kept: ReadTask[] = [];
    for (const task of read.sort((a, b) => a.ordinal - b.ordinal || Number(a.done) - Number(b.done))) {
      if (ids.has(keyOf(task.id)) && (task.done || task.later)) continue;
      ids.set(keyOf(task.id), task.id);
      kept.push(task);
    }
    return kept;
  });
  const resolved = (id: string) => ids.get(keyOf(id)) ?? id;
  for (const task of tasks)
    Object.assign(task, { after: task.after?.map(resolved), parent: task.parent && resolved(task.parent) });
  const file = only && join(name, relative(root, only));
  const wanted = file && tasks.find(({ at }) => at.startsWith(`${file}:`));
  const leaves = flattenGroups(tasks);
  if (only)
    for (const task of leaves) task.later ||= !wanted || (task !== wanted && task.parent !== wanted.id);
  // A plan is remembered by its name, so tasks that may wait for each other share one. "." would tell a reader nothing.
  const atTop = isLoose ? (tasks.length === 1 && file) || name : 'tasks';
  const plan = name === '.' ? atTop : name;
  return { format: 'Backlog.md', name: plan, background: background(plan), tasks: leaves };
}

const filesIn = (folder: string, named?: string): string[] =>
  (existsSync(folder) ? readdirSync(folder) : [])
    .filter((file) => file.endsWith('.md') || join(folder, file) === named)
    .sort(new Intl.Collator('en', { numeric: true }).compare)
    .map((file) => join(folder, file));

/** `task-007`, `BACK-7` and `7` are one task: a project may change its prefix and padding. Drafts count apart. */
const keyOf = (id: string): string =>
  id
    .toLowerCase()
    .replace(/^(?!draft-)[a-z]+-/, '')
    .replace(/\b0+(?=\d)/g, '');

function taskOf(text: string, file: string, finished: Set<unknown>): ReadTask & { ordinal: number } {
  const keys = ['id', 'title', 'status', 'dependencies', 'parent_task_id', 'ordinal'];
  const fields = fieldsOf(splitFrontMatter(text).front ?? '', keys, file);
  const [id, title, status, parent] = [fields.id, fields.title, fields.status, fields.parent_task_id].map(
    (value) => listOf(value).join(' '),
  );
  if (!id || !title)
    throw badInput(`${file} has no ${id ? 'title' : 'id'}.\nGive it one in its front matter.`);
  const done = finished.has(status?.toLowerCase());
  const lines = done ? [] : linesOf(text);
  const dependencies = text.split('\n').findIndex((line) => line.startsWith('dependencies:'));
  return {
    id,
    title,
    at: `${file}:${Math.max(1, dependencies + 1)}`,
    description: written(lines),
    criteria: criteriaIn(lines),
    after: listOf(fields.dependencies),
    parent: parent || undefined,
    done,
    later: /^(draft|won'?t do|cancell?ed|on hold|blocked)$/i.test(status ?? ''),
    ordinal: Number(fields.ordinal) || Number.MAX_VALUE,
  };
}

/** Only the wanted keys are parsed: Backlog.md itself accepts `assignee: @me`, which is not YAML. */
function fieldsOf(yaml: string, keys: string[], file: string): Record<string, unknown> {
  const wanted = yaml.split(/^(?=\w)/m).filter((entry) => keys.some((key) => entry.startsWith(`${key}:`)));
  const document = parseDocument(wanted.join(''), { schema: 'failsafe', prettyErrors: false });
  const [error] = document.errors;
  if (error)
    throw badInput(`${file} is not valid YAML: ${oneLine(error.message, 200)}.\nMend it and import again.`);
  return document.toJS() ?? {};
}

const listOf = (value: unknown): string[] =>
  [value].flat().filter((each): each is string => typeof each === 'string' && !/^(null|~|)$/.test(each));
