import * as z from 'zod';
import type { ReadTask } from '../core/plan.ts';
import { someOf } from '../core/plans/lines.ts';
import { badInput } from '../core/problem.ts';
import { said } from '../core/schema.ts';
import { oneLine } from '../core/text.ts';
import { flattenGroups } from './groups.ts';
import { fieldOf, idField, type Json, listField, parseJson, wordsField } from './json.ts';
import { background, joined, titled } from './prose.ts';
import type { Reading, Source } from './source.ts';

const subtaskSchema = z.object({
  id: idField,
  title: said,
  description: wordsField,
  details: wordsField,
  testStrategy: wordsField,
  acceptanceCriteria: z.union([z.string(), z.array(z.string())]).nullish(),
  status: wordsField,
  dependencies: listField(idField),
});
const tasksSchema = z.array(subtaskSchema.extend({ subtasks: listField(subtaskSchema) }));

const FINISHED = ['done', 'completed', 'cancelled'];
const HELD = ['deferred', 'blocked', 'review'];

/** The names of the lists of tasks in a file. One from before tags has a single list, with no name. */
export const tagsIn = (value: unknown): string[] =>
  Object.keys(value ?? {}).filter((tag) => Array.isArray(fieldOf(fieldOf(value, tag), 'tasks')));

export function readTaskMaster(source: Source, json: Json): Reading {
  const isTagged = !fieldOf(json.value, 'tasks') || tagsIn(json.value).includes('tasks');
  const tags = isTagged ? tagsIn(json.value) : ['master'];
  const chosen = chosenOf(tags, source);
  const others = tags.filter((tag) => !chosen.includes(tag));
  return {
    format: 'task-master',
    background: background(source.name),
    tasks: chosen.flatMap((tag) => flattenGroups(tasksOf(json, isTagged ? [tag, 'tasks'] : ['tasks'], tag))),
    notes:
      others.length > 0
        ? [`That is the tag ${oneLine(chosen.join(), 80)}. For another, add --tag: ${someOf(others)}.`]
        : [],
  };
}

/** Tags are often copies of each other, so only the one that task-master itself would work on is taken. */
function chosenOf(tags: string[], { tag, name, beside }: Source): string[] {
  if (tag !== undefined && !tags.includes(tag))
    throw badInput(`${name} has no tag ${oneLine(tag, 80)}.\nIts tags: ${someOf(tags)}.`);
  const state = tag === undefined && tags.length > 1 ? beside('../state.json') : null;
  const wanted = [tag, state && fieldOf(parseJson(state, 'state.json').value, 'currentTag'), 'master'];
  const found = wanted.find((each) => tags.includes(each as string));
  return found ? [String(found)] : tags;
}

function tasksOf(json: Json, path: string[], tag: string): ReadTask[] {
  const named = (id: string) => (tag === 'master' ? id : `${tag}-${id}`);
  return json.as(tasksSchema, path).flatMap((task, at) => {
    const whole = {
      ...read(task),
      id: named(task.id),
      at: json.at([...path, at, 'id']),
      after: task.dependencies.map(named),
    };
    const full = (id: string) => (id.includes('.') ? id : `${task.id}.${id}`);
    const siblings = new Set(task.subtasks.map(({ id }) => full(id)));
    const parts = task.subtasks.map((subtask, place) => {
      const part = read(subtask);
      // A plain number is a sibling's, if there is such a sibling, and else a task's.
      const after = subtask.dependencies.map((id) =>
        named(id !== subtask.id && siblings.has(full(id)) ? full(id) : id),
      );
      const where = json.at([...path, at, 'subtasks', place, 'id']);
      return {
        ...part,
        id: named(full(subtask.id)),
        at: where,
        after,
        parent: whole.id,
        done: part.done || whole.done,
      };
    });
    return [whole, ...parts];
  });
}

function read({
  title,
  description,
  details,
  testStrategy,
  acceptanceCriteria,
  status,
}: z.infer<typeof subtaskSchema>) {
  return {
    title,
    description: joined(description, titled('Details', details)),
    criteria: [acceptanceCriteria ?? [], testStrategy ?? []].flat().filter((text) => text.trim()),
    done: FINISHED.includes(status ?? ''),
    later: HELD.includes(status ?? ''),
  };
}
