import * as z from 'zod';

export const githubCommands = [
  z.object({ type: z.literal('import'), repository: z.string(), labels: z.array(z.string()) }),
  z.object({ type: z.literal('freeze'), on: z.boolean() }),
] as const;
