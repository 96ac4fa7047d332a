import { join } from 'node:path';
import type { Policy } from '../../core/sandbox/policy.ts';
import type { Env } from '../../core/words.ts';
import { execOwnNode } from '../../files/own-node.ts';
import { sandboxProgram, wrap } from '../wrap.ts';

/** `sandbox` is the command that enters the sandbox, less what is to run there. `attempt` is the folder that is told of refusals. */
export type Gate = { sandbox: string[]; hosts: string[]; argv: string[]; attempt: string };

/** They would slow or break our own Node, so they cross it under other names. */
export const NODE_VARIABLES = ['NODE_OPTIONS', 'NODE_EXTRA_CA_CERTS'];

/**
 * Saves a script that runs `argv`, and its own arguments, in a sandbox from which the policy's hosts can be
 * reached. Returns the script's path.
 */
export function saveGate(
  { policy, argv, env, attempt }: { policy: Policy; argv: string[]; env: Env; attempt: string },
  save: (kind: 'script' | 'settings', text: string) => string,
): string {
  const sandbox = wrap(policy, [], sandboxProgram(env) ?? 'bwrap');
  const gate: Gate = { sandbox, hosts: policy.hosts ?? [], argv, attempt };
  const words = [join(import.meta.dirname, 'gate.cjs'), save('settings', JSON.stringify(gate))];
  const lines = [
    '#!/bin/sh',
    ...NODE_VARIABLES.map((name) => `export PANEFLEET_${name}="$${name}"; unset ${name}`),
    execOwnNode(words),
  ];
  return save('script', `${lines.join('\n')}\n`);
}
