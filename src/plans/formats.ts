import { planSchema } from '../core/plan.ts';
import { badInput } from '../core/problem.ts';
import { linesOf } from '../core/prose/lines.ts';
import { readBeads } from './beads.ts';
import { readChecklist } from './checklist.ts';
import { fieldOf, type Json, parseJson } from './json.ts';
import { KIRO_TASK, readKiro } from './kiro.ts';
import { readRalph } from './ralph.ts';
import type { Reading, Source } from './source.ts';
import { readSpecKit, SPEC_KIT_TASK } from './spec-kit.ts';
import { readTaskMaster, tagsIn } from './task-master.ts';

/** Tells a format by what is in the file, whatever it is called. */
export function readSource(source: Source): Reading {
  const { name, text } = source;
  const opening = text.trimStart();
  if (!opening) throw badInput(`${name} is empty.\nWrite the tasks in it and try again.`);
  if (
    name.endsWith('.jsonl') ||
    /^\{(?=.*"(issue_type|status)")(?!.*"(tasks|userStories)"\s*:).*\}[ \t]*$/.test(
      opening.split('\n', 1)[0] ?? '',
    )
  )
    return readBeads(source);
  if (/\.jsonc?$/.test(name) || /^(\{|\[\s*\{)/.test(opening)) return readJson(source, parseJson(text, name));

  const lines = linesOf(text);
  const boxes = lines.filter(({ box }) => box !== null);
  const outermost = boxes.filter(({ depth }) => depth <= 1);
  const mostly = (form: RegExp) =>
    outermost.filter((line) => form.test(line.text)).length * 3 > outermost.length;
  if (mostly(SPEC_KIT_TASK)) return readSpecKit(source, lines);
  return mostly(KIRO_TASK) ? readKiro(source, lines) : readChecklist(source, lines);
}

function readJson(source: Source, json: Json): Reading {
  const tasks = fieldOf(json.value, 'tasks');
  const has = (...keys: string[]) =>
    Array.isArray(tasks) && tasks.some((task) => keys.some((key) => fieldOf(task, key) !== undefined));
  if (fieldOf(json.value, 'userStories')) return readRalph(source, json);
  const isTaskMaster =
    has('status', 'subtasks', 'testStrategy') && !has('criteria', 'after', 'done', 'agent');
  if (isTaskMaster || (!Array.isArray(tasks) && tagsIn(json.value).length > 0))
    return readTaskMaster(source, json);
  if (tasks === undefined)
    throw badInput(
      `${source.name} is JSON, but has no "tasks" or "userStories".\nWrite it as {"tasks": [{"id": "a", "title": "…"}]}.`,
    );
  const plan = json.as(planSchema);
  return {
    format: 'JSON',
    ...(plan.name && { name: plan.name }),
    tasks: plan.tasks.map((task, at) => ({ ...task, at: json.at(['tasks', at, 'id']) })),
  };
}
