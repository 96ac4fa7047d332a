import { chmodSync } from 'node:fs';
import { failed } from '../../core/problem.ts';
import type { Policy } from '../../core/sandbox/policy.ts';
import type { Env } from '../../core/words.ts';
import { findProgram } from '../../files/find-program.ts';
import { saveGate } from '../../sandbox/network/gate.ts';
import type { LaunchRequest } from '../adapter.ts';
import { writeSettings } from '../settings.ts';

/** A script of that name, alone in its folder, that runs `argv` and its own arguments in panefleet's sandbox. */
export function sandboxScript(
  { folder, env }: LaunchRequest,
  policy: Policy,
  name: string,
  argv: string[],
): string {
  const script = saveGate({ policy, argv, env, attempt: folder.dir }, (kind, text) =>
    writeSettings(folder, kind === 'script' ? `sandbox/${name}` : 'sandbox.json', text),
  );
  chmodSync(script, 0o700);
  return script;
}

/** A shell for a CLI's commands. The CLI stays outside, and so its login and its model need no rule. */
export const sandboxedShell = (request: LaunchRequest, policy: Policy, name = 'bash'): string =>
  sandboxScript(request, policy, name, [requireShell(name, request.env)]);

export function requireShell(name: string, env: Env): string {
  const shell = findProgram(name, env.PATH ?? '/usr/bin:/bin');
  if (!shell) throw failed(`its sandbox needs ${name}, which is not on PATH`);
  return shell;
}
