import * as z from 'zod';
import { ANY, type HostPolicy, LOCAL } from './names.ts';
import { nomadSchema } from './nomad-settings.ts';

/** It becomes part of the names of folders, sockets, refs and jobs. */
const NAME = /^[a-z0-9][a-z0-9-]{0,31}$/;

/** As many as the default cap. A cap that is sized for a cluster must not land on a laptop. */
const LOCAL_PANES = 4;

const hostSchema = z.strictObject({
  ssh: z
    .union([
      z.string().regex(/^[^\s-]\S*$/, 'must be one destination; give options as a list of arguments'),
      z.array(z.string().min(1)).min(1),
    ])
    .optional()
    .describe('A destination of your ssh config, or a list of arguments for ssh that ends in one.'),
  nomad: nomadSchema.optional().describe('A pool, in which each attempt and check is a Nomad job.'),
  panes: z.int().nonnegative().optional().describe('The most panes that it holds at once.'),
  checks: z
    .int()
    .nonnegative()
    .optional()
    .describe('Checks that it runs at once. Defaults to limits.parallelChecks, or with no panes to 0.'),
  secrets: z.boolean().optional().describe('It gets your environment, passEnv and copy files.'),
});
export type HostSettings = z.infer<typeof hostSchema>;

export const hostsSchema = z.record(z.string(), hostSchema).superRefine((hosts, context) => {
  for (const [name, host] of Object.entries(hosts)) {
    const message = faultOf(name, host);
    if (message) context.addIssue({ code: 'custom', path: [name], message });
  }
  if (hostsPolicy(hosts)?.every(({ checks }) => checks === 0))
    context.addIssue({ code: 'custom', message: 'has no host that runs checks; give one "checks": 1' });
});

/** What the rules need to know of them, with this machine last. */
export function hostsPolicy(hosts: Record<string, HostSettings> = {}): HostPolicy[] | undefined {
  if (Object.keys(hosts).length === 0) return undefined;
  const { [LOCAL]: local = {}, ...others } = hosts;
  return [...Object.entries(others), [LOCAL, local] as const].map(
    ([name, { ssh, nomad, panes = LOCAL_PANES, checks }]) => ({
      name,
      kind: nomad ? 'nomad' : ssh ? 'ssh' : 'local',
      panes,
      checks: checks ?? (panes === 0 ? 0 : null),
    }),
  );
}

function faultOf(name: string, { ssh, nomad, panes, secrets }: HostSettings): string | null {
  if (!NAME.test(name)) return 'must be named with up to 32 lower-case letters, digits and hyphens';
  if (name === ANY) return `needs another name, since --host ${ANY} lifts a pin`;
  if (name === LOCAL)
    return ssh || nomad || secrets !== undefined
      ? 'is this machine, and takes only "panes" and "checks"'
      : null;
  if (ssh && nomad) return 'takes "ssh" or "nomad", not both';
  if (!ssh && !nomad) return 'needs "ssh" or "nomad", as in { "ssh": "build-box", "panes": 8 }';
  return panes === undefined ? 'needs "panes", the most that it may hold at once' : null;
}
