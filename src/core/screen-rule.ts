import * as z from 'zod';

const pattern = z.string().refine((source) => {
  try {
    return Boolean(new RegExp(source, 'mu'));
  } catch {
    return false;
  }
}, 'is not a valid regular expression');

/** One way to tell an agent's activity from its screen. The first rule that matches decides. */
export const screenRuleSchema = z
  .strictObject({
    name: z.string().min(1).describe('What "panefleet explain" calls this rule.'),
    activity: z.enum(['working', 'idle', 'needs-input', 'throttled', 'errored']),
    screen: pattern
      .optional()
      .describe('Must match the last lines. A group named "detail" marks the question or the error.'),
    title: pattern.optional().describe("Must match the pane's title."),
    unless: pattern.optional().describe('Must not match the last lines.'),
    lastLines: z
      .int()
      .positive()
      .optional()
      .describe('How many lines to look at, from the bottom, blank ones aside. Defaults to 5.'),
  })
  .refine((rule) => rule.screen !== undefined || rule.title !== undefined, 'needs "screen" or "title"');

export type ScreenRule = z.infer<typeof screenRuleSchema>;
