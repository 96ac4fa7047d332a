import * as z from 'zod';

const name = z.string().min(1);

export const nomadSchema = z.strictObject({
  cpu: z.int().positive().default(1000).describe('MHz for each job.'),
  memory: z.int().positive().default(2048).describe('MB for each job.'),
  driver: name.default('raw_exec').describe("Nomad's task driver."),
  config: z.record(name, z.unknown()).optional().describe("More of the driver's config, such as an image."),
  user: name.optional().describe("The node's user that jobs run as. Defaults to the driver's."),
  datacenters: z.array(name).min(1).optional().describe('Where jobs may run. Defaults to all.'),
  nodePool: name.optional().describe("Nomad's node pool."),
  keepHours: z
    .number()
    .positive()
    .max(8760)
    .default(72)
    .describe('How long a job works on with no supervisor.'),
});
export type NomadSettings = z.infer<typeof nomadSchema>;
