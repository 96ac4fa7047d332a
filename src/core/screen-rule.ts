import * as z from 'zod';

const pattern = z.string().refine((source) => {
  try {
    return Boolean(new RegExp(source, 'mu'));
  } catch {
    return false;
  }
}, 'is not a valid regular expression');

/** One way to tell an agent's activity from its screen. The first rule that matches decides. */
export const screenRuleSchema = z.strictObject({
  name: z.string().min(1),
  activity: z.enum(['working', 'idle', 'needs-input', 'throttled', 'errored']),
  screen: pattern.optional(),
  title: pattern.optional(),
  lastLines: z.int().positive().optional(),
});

export type ScreenRule = z.infer<typeof screenRuleSchema>;
