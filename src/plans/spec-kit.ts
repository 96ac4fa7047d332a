import type { Line } from '../core/prose/lines.ts';

import { itemsOf, passedOver } from './items.ts';
import { orderedTasks, shareCriteria } from './ordered.ts';
import { background, joined, titled } from './prose.ts';
import type { Reading, Source } from './source.ts';
import { documentsBeside, splitSpec } from './spec.ts';

export const SPEC_KIT_TASK = /^[*[]{0,2}(T\d{3,}(?:[a-zA-Z]\d?|[.-]\d{1,2}|-[A-Za-z]+)?)[*\]:.]{0,3}\s+/;
const LABELS = /^(?:[*`]{0,2}\[[^\]]{1,40}\][*`]{0,2}\s+)+/;

/** Tasks run in the order of the file, but for adjacent ones under one heading that are marked `[P]`. */
export function readSpecKit(source: Source, lines: Line[]): Reading {
  const { name, beside } = source;
  const items = itemsOf(lines, ({ text }, isNested) => !isNested || SPEC_KIT_TASK.test(text));
  const entries = items.flatMap((item) => {
    const [mark = '', id] = SPEC_KIT_TASK.exec(item.text) ?? [];
    if (!id) return [];
    const said = item.text.slice(mark.length);
    const labels = LABELS.exec(said)?.[0] ?? '';
    const story = /\bUS-?(\d+)/.exec(labels)?.[1];
    const title = said.slice(labels.length);
    return { item, id, title, story, isParallel: /\[P\]/.test(labels), part: item.headings.at(-1) };
  });
  const tasks = orderedTasks(name, entries, /^T\d{3,}[a-z]?$/);

  const spec = beside('spec.md');
  const { parts, rest } = splitSpec(spec ?? '', /\b(?:User Story |US-?)(\d+)/i);
  shareCriteria(
    tasks.map((task, at) => {
      const { story = '', isParallel = false } = entries[at] ?? {};
      task.description = joined(task.description, parts.get(story)?.text);
      return [task, parts.get(story)?.criteria ?? [], isParallel];
    }),
  );

  // With no story to choose by, a builder needs them all.
  const shared = entries.some(({ story }) => story) ? rest : spec;
  return {
    format: 'spec-kit',
    identity: 'title-or-id',
    tasks,
    background: background(
      name,
      titled("From the plan's spec.md", shared),
      ...documentsBeside(source, ['plan.md', 'data-model.md']),
    ),
    notes: [
      spec === null ? 'There is no spec.md beside it, so the tasks have no stories or scenarios.' : '',
      passedOver(items, SPEC_KIT_TASK, 'task id'),
    ],
  };
}
