import type { NomadSettings } from '../../core/hosts/nomad-settings.ts';
import { TASK, type TaskOptions, taskArgs } from './task.ts';

const NANOSECONDS = 1e9;
// biome-ignore lint/suspicious/noTemplateCurlyInString: Nomad's own syntax
const NODE_ID = '${node.unique.id}';

/** A job that runs once, in one place. It has no variable, prompt or code of the user's: those go by the link. */
export function jobSpec(id: string, settings: NomadSettings, task: TaskOptions, node?: string) {
  const { cpu, memory, driver, config, user, datacenters = ['*'], nodePool } = settings;
  const onNode = { LTarget: NODE_ID, Operand: '=', RTarget: node };
  return {
    ID: id,
    Type: 'batch',
    Datacenters: datacenters,
    NodePool: nodePool,
    ...(node &&
      (task.holds === 'recovery' ? { Constraints: [onNode] } : { Affinities: [{ ...onNode, Weight: 100 }] })),
    TaskGroups: [
      {
        Name: TASK,
        RestartPolicy: { Attempts: 0, Mode: 'fail' },
        ReschedulePolicy: { Attempts: 0, Unlimited: false },
        // Without it, Nomad calls an allocation lost as soon as its node misses a heartbeat.
        Disconnect: { LostAfter: Math.ceil(task.leaseSeconds) * NANOSECONDS, Replace: false },
        Tasks: [
          {
            Name: TASK,
            Driver: driver,
            User: user,
            Config: { ...config, command: '/bin/sh', args: taskArgs(task) },
            Resources: { CPU: cpu, MemoryMB: memory },
            KillTimeout: 25 * NANOSECONDS,
          },
        ],
      },
    ],
  };
}
