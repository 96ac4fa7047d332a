import * as z from 'zod';
import { type Plan, planSchema } from '../plan.ts';
import { badInput, messageOf } from '../problem.ts';
import { describeIssues } from '../schema.ts';
import { oneLine } from '../text.ts';

const shownSchema = z.object({ plan: planSchema, version: z.string().optional() });

/** A proposal as someone wrote it, or an edited copy of what `proposal --json` printed. `name` says where it came from. */
export function parseProposal(text: string, name: string): { plan: Plan; version?: string } {
  let cause: string;
  try {
    const json = JSON.parse(text.replace(/^\uFEFF/, ''));
    const parsed = shownSchema.safeParse(json?.plan ? json : { plan: json });
    if (parsed.success) return parsed.data;
    cause = describeIssues(parsed.error).replace(/(?<=^|; )plan(\.|: )/g, '');
  } catch (error) {
    cause = messageOf(error);
  }
  throw badInput(
    `${name} is no proposal: ${oneLine(cause, 600)}\n` +
      'Its form: {"tasks": [{"id": "…", "title": "…", "description": "…", "criteria": ["…"], "after": ["ID"]}]}',
  );
}
