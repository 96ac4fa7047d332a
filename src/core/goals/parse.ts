import { type Plan, planSchema } from '../plan.ts';
import { badInput, messageOf } from '../problem.ts';
import { describeIssues } from '../schema.ts';
import { oneLine } from '../text.ts';

/** A proposal as a worker or a person wrote it. `name` says where it came from. */
export function parseProposal(text: string, name: string): Plan {
  let cause: string;
  try {
    const parsed = planSchema.safeParse(JSON.parse(text.replace(/^\uFEFF/, '')));
    if (parsed.success) return parsed.data;
    cause = describeIssues(parsed.error);
  } catch (error) {
    cause = messageOf(error);
  }
  throw badInput(
    `${name} is no proposal: ${oneLine(cause, 600)}\n` +
      'Its form: {"tasks": [{"id": "…", "title": "…", "description": "…", "criteria": ["…"], "after": ["ID"]}]}',
  );
}
