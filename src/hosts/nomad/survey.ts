import * as z from 'zod';
import type { Env } from '../../core/words.ts';
import { askNomad } from './api.ts';

const counts = z.record(z.string(), z.number()).nullish();

const jobSchema = z.object({ ID: z.string(), Status: z.string(), Stop: z.boolean() });

const allocationSchema = z.object({
  ID: z.guid(),
  JobID: z.string(),
  NodeID: z.guid(),
  NodeName: z.string(),
  CreateIndex: z.number(),
  ClientStatus: z.string(),
  DesiredDescription: z.string().default(''),
  TaskStates: z
    .record(
      z.string(),
      z.object({
        Events: z
          .array(z.object({ Type: z.string(), DisplayMessage: z.string(), ExitCode: z.number() }))
          .nullish(),
      }),
    )
    .nullish(),
});

export const shortageSchema = z.object({
  NodesEvaluated: z.number(),
  NodesExhausted: z.number(),
  ConstraintFiltered: counts,
  DimensionExhausted: counts,
  QuotaExhausted: z.array(z.string()).nullish(),
});

const evaluationSchema = z.object({
  JobID: z.string(),
  FailedTGAllocs: z.record(z.string(), shortageSchema).nullish(),
});

export type Allocation = z.infer<typeof allocationSchema>;
export type Shortage = z.infer<typeof shortageSchema>;
export type Survey = {
  jobs: z.infer<typeof jobSchema>[];
  allocations: Allocation[];
  blocked: z.infer<typeof evaluationSchema>[];
};

/** What Nomad has of the jobs whose ids begin so, in at most three requests however many they are. */
export async function survey(env: Env, prefix: string): Promise<Survey> {
  const list = <Item>(kind: string, query: Record<string, string>, schema: z.ZodType<Item>) =>
    askNomad(env, { method: 'GET', path: `/v1/${kind}?${new URLSearchParams(query)}` }, z.array(schema));
  const filter = `JobID matches "^${prefix}"`;
  const [jobs, allocations] = await Promise.all([
    list('jobs', { prefix }, jobSchema),
    list('allocations', { filter }, allocationSchema),
  ]);
  const arePlaced = jobs.every(({ ID }) => allocations.some(({ JobID }) => JobID === ID));
  const blocked = arePlaced
    ? []
    : await list('evaluations', { filter: `${filter} and Status == "blocked"` }, evaluationSchema);
  return { jobs, allocations, blocked };
}
