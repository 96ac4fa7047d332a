import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Env } from '../core/words.ts';
import { pathsIn, textOf } from '../files/if-there.ts';
import { isFolder } from '../git/layout.ts';
import type { Adapter, Launch, LaunchRequest } from './adapter.ts';
import { saveHookNotes } from './copilot-notes.ts';
import { commandTimeoutMs, grantsFor } from './grants.ts';
import { fitsArgument, pointerTo } from './message.ts';
import { copilotRecord, eventsFile } from './records/copilot.ts';
import { holdFileTools } from './sandbox/file-tools.ts';
import { sandboxedShell } from './sandbox/script.ts';
import { copilotLayout, copilotRules } from './screen/copilot.ts';
import { hasFlag, homeOf, readSettings, writeSettings } from './settings.ts';
import { listAt, type Table } from './table.ts';

export const copilot: Adapter = {
  launch,
  hasConversation: (id, { env }) => /"type":"user\.message"/.test(textOf(eventsFile(recordsOf(env), id))),
  homes: ['COPILOT_HOME'],
  instructions: [
    'AGENTS.md',
    'CLAUDE.md',
    'GEMINI.md',
    '.github/copilot-instructions.md',
    '.github/instructions',
  ],
  hasStopHook: () => true,
  clouds: (env) => (hasOwnProvider(env) || env.COPILOT_GITHUB_TOKEN || hasSavedLogin(env) ? [] : ['github']),
  sandboxNeeds: (_env, args) => (hasFlag(args, '--sandbox') ? null : []),
  layout: copilotLayout,
  rules: copilotRules,
  record: copilotRecord,
  isFlatRate: (env) => !hasOwnProvider(env),
};

const HOOKS = ['UserPromptSubmit', 'PreToolUse', 'PermissionRequest', 'Stop'];

export const hasOwnProvider = (env: Env): boolean => Boolean(env.COPILOT_PROVIDER_BASE_URL);

export const copilotHome = (env: Env): string => env.COPILOT_HOME || join(homeOf(env), '.copilot');
const recordsOf = (env: Env): string => join(copilotHome(env), 'session-state');

/** What the user has set, over what Copilot CLI keeps for itself. */
export const copilotSettings = (env: Env): Table => ({
  ...readSettings(join(copilotHome(env), 'config.json')),
  ...readSettings(join(copilotHome(env), 'settings.json')),
});

export const hasSavedLogin = (env: Env): boolean => {
  const settings = copilotSettings(env);
  return Boolean(settings.lastLoggedInUser) || listAt(settings, 'loggedInUsers').length > 0;
};

function launch(request: LaunchRequest, args: string[]): Launch {
  const { folder, env, prompt, resume, sandbox } = request;
  const conversation = resume ?? randomUUID();
  const opening = fitsArgument(prompt) ? prompt : pointerTo(request);
  if (resume) dropDeadLocks(join(recordsOf(env), resume));
  if (sandbox) holdFileTools(folder, sandbox.rules, env);
  saveHookNotes(folder, {
    long: opening === prompt ? null : { opening, prompt },
    waitSeconds: commandTimeoutMs(request.config.limits) / 1000,
    sandboxed: Boolean(sandbox),
    allowsAll:
      hasFlag(args, '--allow-all', '--yolo', '--allow-all-tools') ||
      /^\s*(true|1|yes|on|y)\s*$/i.test(env.COPILOT_ALLOW_ALL ?? '') ||
      copilotSettings(env).defaultPermissionMode === 'allow-all',
    allowed: rulesGiven(args, '--allow-tool'),
    denied: rulesGiven(args, '--deny-tool'),
  });

  const argv = [
    'copilot',
    ...args,
    ...['--plugin-dir', writePlugin(request), '--session-id', conversation],
    // It asks about a path whatever the hook says. In a sandbox the hook holds its file tools to the policy.
    ...(sandbox ? ['--allow-all-paths'] : foldersToRead(request).map((path) => `--add-dir=${path}`)),
    ...(opening ? [`--interactive=${opening}`] : []),
  ];
  const additions: Env = {
    ...(sandbox && { COPILOT_BASH_PATH: sandboxedShell(request, sandbox) }),
    // A login shell would bring back the credentials that are withheld, and reorder PATH.
    COPILOT_DISABLE_LOGIN_SHELL_ENV: '1',
    // Its offer to set up the terminal is a dialog.
    COPILOT_SETUP_TERMINAL: 'false',
  };
  const asking: Launch['asking'] = {
    byPolicy: ['command', 'file', 'web'],
    grants: grantsFor(request),
  };
  return { argv, env: additions, conversation, records: recordsOf(env), asking };
}

/** The attempt's own, and those of the paths that a person has let it read. */
function foldersToRead({ folder, config }: LaunchRequest): string[] {
  const paths = config.allow.flatMap((entry) => /^(?:Read|Grep|Glob)\((\/.*)\)$/.exec(entry)?.[1] ?? []);
  return [folder.dir, ...paths.map((path) => (isFolder(path) ? path : dirname(path))).filter(isFolder)];
}

/** It takes a process that has ended, but is not yet reaped, for another user of the conversation, and asks. */
function dropDeadLocks(session: string): void {
  for (const lock of pathsIn(session)) {
    const pid = /\/inuse\.(\d+)\.\w+$/.exec(lock)?.[1];
    if (pid && /^State:\s+Z/m.test(textOf(`/proc/${pid}/status`))) rmSync(lock, { force: true });
  }
}

/** A hook given as a line of shell would be run by the sandboxed shell, so each names its program. */
function writePlugin({ folder }: LaunchRequest): string {
  const hook = { type: 'command', exec: folder.command, args: ['hook', 'copilot'] };
  const hooks = HOOKS.map((event) => [event, [hook]]);
  writeSettings(
    folder,
    'plugin/hooks.json',
    JSON.stringify({ version: 1, hooks: Object.fromEntries(hooks) }),
  );
  const manifest = JSON.stringify({ name: 'panefleet', hooks: 'hooks.json' });
  return dirname(writeSettings(folder, 'plugin/plugin.json', manifest));
}

/** Such a flag takes all the words up to the next flag, and each may be a list. */
function rulesGiven(args: string[], flag: string): string[] {
  const words = args.flatMap((arg) =>
    arg.startsWith(`${flag}=`) ? [flag, arg.slice(flag.length + 1)] : arg,
  );
  return words
    .filter(
      (word, index) =>
        !word.startsWith('-') && words.slice(0, index).findLast((it) => it.startsWith('-')) === flag,
    )
    .flatMap((word) => word.match(/[^\s,(]+(?:\([^)]*\))?/g) ?? []);
}
