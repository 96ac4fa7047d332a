import { mkdirSync, realpathSync } from 'node:fs';
import { basename, join } from 'node:path';
import { type Policy, settleRules } from '../../core/sandbox/policy.ts';
import type { Env } from '../../core/words.ts';
import type { LaunchRequest } from '../adapter.ts';
import { writeSettings } from '../settings.ts';
import { holdFileTools } from './file-tools.ts';
import { sandboxedShell } from './script.ts';

/** It may run any command, which must not happen in a shell that it has chosen instead of ours. */
const ONLY_INSIDE = `[ -n "$PANEFLEET_SANDBOX" ] || { echo 'panefleet: this shell is outside the sandbox.' >&2; exit 1; }\n`;

/**
 * The variables that put Claude Code's commands in panefleet's sandbox. Its own would hold the lock on the
 * repository's config during each command, and keep git from checking out files such as those in .vscode.
 */
export function sandboxClaude(request: LaunchRequest, policy: Policy, home: string): Env {
  const { env, folder } = request;
  const opening = (...names: string[]) => {
    for (const name of names) mkdirSync(join(home, name), { recursive: true });
    const own = names.map((name) => ({ path: realpathSync(join(home, name)), access: 'write' as const }));
    return settleRules([...own, ...policy.rules]);
  };
  // Its memory and its plans are files that it writes like any other.
  holdFileTools(folder, opening('projects', 'plans'), env);
  const shell = basename(env.CLAUDE_CODE_SHELL || env.SHELL || '') === 'zsh' ? 'zsh' : 'bash';
  return {
    // Without a snapshot of the shell, each command would get a login shell and lose the pane's PATH.
    CLAUDE_CODE_SHELL: sandboxedShell(request, { ...policy, rules: opening('shell-snapshots') }, shell),
    CLAUDE_ENV_FILE: writeSettings(folder, 'only-inside.sh', ONLY_INSIDE),
  };
}
