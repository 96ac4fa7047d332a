import * as z from 'zod';
import { acceptanceCriteria } from '../core/markdown.ts';
import type { ReadTask } from '../core/plan.ts';
import { said } from '../core/schema.ts';
import { flattenGroups } from './groups.ts';
import { fieldOf, idField, listField, parseJson, wordsField } from './json.ts';
import { background, joined, titled } from './prose.ts';
import type { Reading, Source } from './source.ts';

const issueSchema = z.object({
  id: idField,
  title: said,
  description: wordsField,
  design: wordsField,
  acceptance_criteria: wordsField,
  notes: wordsField,
  status: wordsField,
  priority: z.number().nullish(),
  issue_type: wordsField,
  is_template: z.boolean().nullish(),
  dependencies: listField(z.object({ depends_on_id: idField, type: wordsField })),
});
type Issue = z.infer<typeof issueSchema> & { at: string };

const BLOCKING = ['blocks', 'waits-for'];
/** beads keeps its own machinery as issues too. */
const NO_WORK = ['message', 'gate', 'agent', 'role', 'rig', 'convoy', 'event', 'merge-request', 'slot'];

export function readBeads({ name, text }: Source): Reading {
  const issues = text.split('\n').flatMap((line, at): Issue[] => {
    const json = line.trim() ? parseJson(line, name, at + 1) : null;
    const isIssue = (fieldOf(json?.value, '_type') ?? 'issue') === 'issue';
    return json && isIssue ? [{ ...json.as(issueSchema), at: `${name}:${at + 1}` }] : [];
  });
  const byId = new Map(issues.map((issue) => [issue.id, issue]));
  const tasks = issues.sort((a, b) => (a.priority ?? 2) - (b.priority ?? 2)).map(taskOf);
  const taskById = new Map(tasks.map((task) => [task.id, task]));
  for (const task of tasks) {
    const whole = taskById.get(task.parent ?? '');
    if (whole && byId.get(whole.id)?.issue_type === 'epic') continue;
    // Any parent but an epic is work of its own, which cannot be closed before its children.
    if (whole && !task.after?.includes(whole.id)) whole.after?.push(task.id);
    task.parent = undefined;
  }
  return { format: 'beads', background: background(name), tasks: flattenGroups(tasks) };
}

function taskOf(issue: Issue): ReadTask {
  const { id, title, at, description, acceptance_criteria: criteria, dependencies } = issue;
  const linked = (...types: string[]) =>
    dependencies.flatMap(({ type, depends_on_id }) =>
      types.includes(type || 'blocks') ? depends_on_id : [],
    );
  const status = issue.status?.trim().toLowerCase() || 'open';
  const after = linked(...BLOCKING);
  const isReady = status === 'open' || status === 'in_progress' || (status === 'blocked' && after.length > 0);
  const done = status === 'closed' || status === 'tombstone';
  return {
    id,
    title,
    at,
    description: joined(description, titled('Design', issue.design), titled('Notes', issue.notes)),
    criteria: done
      ? []
      : acceptanceCriteria(
          criteria ? `# Acceptance criteria\n${criteria.replace(/^# /gm, '## ')}` : (description ?? ''),
        ),
    after: after.filter((other) => !other.startsWith('external:')),
    parent: linked('parent-child')[0] ?? /^(.+)\.\d+$/.exec(id)?.[1],
    done,
    // What waits for another project, or for a failure, is not ours to start.
    later:
      !isReady ||
      issue.is_template === true ||
      NO_WORK.includes(issue.issue_type ?? '') ||
      linked('conditional-blocks').length > 0 ||
      after.some((other) => other.startsWith('external:')),
  };
}
