import { chmodSync } from 'node:fs';
import { dirname } from 'node:path';
import { isWithin } from '../../core/paths.ts';
import type { Policy } from '../../core/sandbox/policy.ts';
import { shellQuote } from '../../core/text.ts';
import type { Env } from '../../core/words.ts';
import { isFolder, realPath } from '../../git/layout.ts';
import type { LaunchRequest } from '../adapter.ts';
import { hasFlag, writeSettings } from '../settings.ts';
import { type Table, valueAt } from '../table.ts';
import { requireShell, sandboxScript } from './script.ts';

/** Whether the user has put Gemini CLI in a sandbox of its own, which takes no policy of ours and no second layer. */
export const hasOwnSandbox = (args: string[], env: Env, settings: Table): boolean =>
  hasFlag(args, '-s', '--sandbox') ||
  !/^(0|false|)$/i.test(env.GEMINI_SANDBOX ?? '') ||
  [valueAt(settings, 'tools', 'sandbox'), valueAt(settings, 'security', 'toolSandboxing')].some(
    (setting) => setting && valueAt(setting, 'enabled') !== false,
  );

/** Its tools for files know no rules, so they get only the opened folders that hold nothing closed. It splits a name at commas. */
export const wholeFolders = ({ rules, opened = [] }: Policy): string[] =>
  opened
    .map((path) => realPath(path))
    .filter((folder) => isFolder(folder) && !folder.includes(','))
    .filter((folder) => rules.every(({ path, access }) => access === 'write' || !isWithin(path, folder)));

/** Gemini CLI gives each command to the first bash on PATH. A script that starts it, or an MCP server, stays outside. */
export function sandboxedPath(request: LaunchRequest, policy: Policy): string {
  const bash = requireShell('bash', request.env);
  const enter = sandboxScript(request, policy, 'enter', [bash]);
  const text = `#!/bin/sh\n[ -f "$1" ] && exec ${shellQuote(bash)} "$@"\nexec ${shellQuote(enter)} "$@"\n`;
  const script = writeSettings(request.folder, 'sandbox/bash', text);
  chmodSync(script, 0o700);
  return `${dirname(script)}:${request.env.PATH}`;
}
