import { dirname, join } from 'node:path';
import { stringify } from 'smol-toml';
import type { Env } from '../core/words.ts';
import { pathsIn, textOf } from '../files/if-there.ts';
import { BACKGROUND_REFUSAL } from '../worker/guard/rules.ts';
import type { Adapter, Launch, LaunchRequest } from './adapter.ts';
import { cloudsNamedIn } from './credentials.ts';
import { grantsFor } from './grants.ts';
import { holdMessage } from './held-message.ts';
import { pointerTo, splitIntoArguments } from './message.ts';
import { geminiWish } from './permissions/dialogs.ts';
import { geminiRefused } from './permissions/results.ts';
import type { Wish } from './permissions/terms.ts';
import { geminiRecord, hasChat } from './records/gemini.ts';
import { hasOwnSandbox, sandboxedPath, wholeFolders } from './sandbox/gemini.ts';
import { geminiLayout, geminiRules } from './screen/gemini.ts';
import { hasFlag, homeOf, localSettings, readSettings, takeFlag, writeSettings } from './settings.ts';
import { listAt, type Table, textAt, textsAt } from './table.ts';

const WORKSPACE = '.gemini/settings.json';
/** Otherwise it meets some usage limits by trying again for ever, and shows only that it is thinking. */
const SHOW_ERRORS = '{ "ui": { "errorVerbosity": "full" } }\n';

export const gemini: Adapter = {
  launch,
  hasConversation: (id, { env, checkout }) => hasChat(recordsOf(env), checkout, id),
  homes: ['GEMINI_CLI_HOME'],
  instructions: ['GEMINI.md', '.gemini/skills', '.agents/skills'],
  checkoutSettings: { [WORKSPACE]: SHOW_ERRORS },
  // Hooks can be given only in place of the user's settings, or in a file that root owns.
  hasStopHook: () => false,
  clouds: (env) =>
    env.GOOGLE_GENAI_USE_VERTEXAI
      ? ['google']
      : cloudsNamedIn([textAt(userSettings(env), 'security', 'auth', 'selectedType')]),
  sandboxNeeds: (env, args) => (hasOwnSandbox(args, env, userSettings(env)) ? null : []),
  wishIn: geminiWish,
  refusedIn: geminiRefused,
  layout: geminiLayout,
  rules: geminiRules,
  history: /^(?: ?> \S|✦ |│ [✓x-] )/m,
  record: geminiRecord,
  isFlatRate: (env) => textAt(userSettings(env), 'security', 'auth', 'selectedType') === 'oauth-personal',
};

const SHELL = 'run_shell_command';
const MOST_ARGUMENTS = 4;

const geminiHome = (env: Env): string => join(env.GEMINI_CLI_HOME || homeOf(env), '.gemini');
export const userSettings = (env: Env): Table => readSettings(join(geminiHome(env), 'settings.json'));
const recordsOf = (env: Env): string => join(geminiHome(env), 'tmp');

function launch(request: LaunchRequest, args: string[]): Launch {
  const { folder, env, prompt, resume, sandbox } = request;
  const records = recordsOf(env);
  // A new conversation gets no id from us: Gemini CLI restarts itself with the same arguments after
  // a trust or login dialog, and would then refuse the id as taken.
  const conversation = resume ?? null;
  const trusted = trustOf(request.root, env) === true && trustOf(request.checkout, env) !== false;
  const local = trusted ? untrackedSettings(request) : {};

  // Any --policy replaces the user's own policies, so they are named again.
  const named = [...textsAt(userSettings(env), 'policyPaths'), ...textsAt(local, 'policyPaths')];
  const own = named.length > 0 ? named : [join(geminiHome(env), 'policies')];
  const policies = [
    ...own,
    writeSettings(folder, 'policy.toml', stringify({ rule: policyRules(request, local) })),
  ];
  const opened = sandbox && trusted ? wholeFolders(sandbox) : [];
  // A prompt on the command line races with the loading of the conversation, and often goes without it.
  if (conversation) holdMessage(folder, prompt);
  const argv = [
    // It would install an update of itself in the background, which closure could cut short. Only its search
    // for one reads this variable, and npm does not.
    ...['/usr/bin/env', 'npm_@google:registry=none'],
    'gemini',
    // It joins these with a space. After `--` it would ignore them.
    ...(conversation ? [] : (splitIntoArguments(prompt, MOST_ARGUMENTS) ?? [pointerTo(request)])),
    ...args,
    ...(hasFlag(args, '--approval-mode', '--yolo', '-y') ? [] : ['--approval-mode', 'auto_edit']),
    ...policies.flatMap((path) => ['--policy', path]),
    ...opened.flatMap((path) => ['--include-directories', path]),
    ...(conversation ? ['--resume', conversation] : []),
  ];
  const additions: Env = {
    ...(sandbox && { PATH: sandboxedPath(request, sandbox) }),
    // The other CLIs extend the user's trust in a repository to its worktrees by themselves.
    ...(trusted && { GEMINI_CLI_TRUST_WORKSPACE: env.GEMINI_CLI_TRUST_WORKSPACE ?? 'true' }),
    // It would ask whether to trust a folder that the user has opened.
    ...(opened.length > 0 && { GEMINI_CLI_TRUSTED_FOLDERS_PATH: alsoTrusting(request, opened) }),
    // If either is exactly "true", it runs headless. With GITHUB_SHA, commands would not get $PANEFLEET.
    ...(env.CI === 'true' && { CI: '1' }),
    ...(env.GITHUB_ACTIONS === 'true' && { GITHUB_ACTIONS: '1' }),
    ...(env.GITHUB_SHA && { GITHUB_SHA: '' }),
  };
  return { argv, env: additions, conversation, records, asking: { byPolicy: leftToPolicy(own, args) } };
}

const untrackedSettings = (request: LaunchRequest): Table =>
  textOf(join(request.checkout, WORKSPACE)) === SHOW_ERRORS
    ? readSettings(join(request.root, WORKSPACE))
    : localSettings(request, WORKSPACE);

/** All but what the user wants to be asked about. No setting keeps it from asking about package.json and its like. */
function leftToPolicy(policies: string[], args: string[]): Wish['kind'][] {
  const asked = policies
    .flatMap((path) => [path, ...pathsIn(path)])
    .flatMap((file) => listAt(readSettings(file), 'rule'))
    .filter((rule) => textAt(rule, 'decision') === 'ask_user')
    .flatMap((rule) => textAt(rule, 'toolName') ?? textsAt(rule, 'toolName'));
  if (takeFlag(args, '--approval-mode').value === 'default') asked.push('replace');
  const tools = { command: [SHELL], file: ['replace', 'write_file'] };
  return (['command', 'file'] as const).filter(
    (kind) => !['*', ...tools[kind]].some((tool) => asked.includes(tool)),
  );
}

/** Grants have the lowest priorities, so that the user's own rules outrank them. */
function policyRules(request: LaunchRequest, local: Table): Table[] {
  const { prefixes, exact } = grantsFor(request);
  const allow = { toolName: SHELL, decision: 'allow', priority: 0 };
  const deny = { toolName: SHELL, decision: 'deny', priority: 999 };
  const redirecting = (commandRegex: string) => ({
    ...allow,
    priority: 1,
    allowRedirection: true,
    commandRegex,
  });
  // Under a rule with a pattern, it does not go on to ask about the commands that it rates dangerous.
  const anything = {
    ...allow,
    argsPattern: '"command":',
    allowRedirection: true,
    allowCommandSubstitution: true,
  };
  const listed = [
    { ...allow, commandPrefix: prefixes },
    // It asks about any redirection, since one can write anywhere. `2>&1` and a here-document cannot.
    ...prefixes.map((prefix) => redirecting(`${patternOf(prefix)} [^<>\\x00]*(?:2>&1[^<>\\x00]*\\x00|<<)`)),
    ...exact.map((command) => redirecting(`${patternOf(command)}"`)),
  ];
  return [
    ...(request.sandbox ? [anything, { ...allow, toolName: 'activate_skill' }] : listed),
    ...textsAt(local, 'tools', 'allowed').map((entry) => ({ ...allow, ...toolOf(entry) })),
    ...textsAt(local, 'tools', 'exclude').map((entry) => ({ ...deny, ...toolOf(entry) })),
    { ...deny, argsPattern: '\\x00"is_background":true', denyMessage: BACKGROUND_REFUSAL },
  ];
}

/** Patterns are matched against the call's arguments as JSON. */
const patternOf = (text: string): string =>
  JSON.stringify(text)
    .slice(1, -1)
    .replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** An entry of the settings is a tool's name, or `run_shell_command(how a command begins)`. */
function toolOf(entry: string): Table {
  const prefix = /^(?:run_shell_command|ShellTool)\((.+)\)$/.exec(entry)?.[1];
  return prefix ? { commandPrefix: prefix } : { toolName: entry };
}

const trustedFolders = (env: Env): Table =>
  readSettings(env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(geminiHome(env), 'trustedFolders.json'));

function alsoTrusting({ folder, env }: LaunchRequest, folders: string[]): string {
  const all = {
    ...trustedFolders(env),
    ...Object.fromEntries(folders.map((path) => [path, 'TRUST_FOLDER'])),
  };
  return writeSettings(folder, 'trusted-folders.json', JSON.stringify(all));
}

/** What the user told Gemini CLI about the folder or the nearest one above it, if anything. */
export function trustOf(folder: string, env: Env): boolean | undefined {
  const [nearest] = Object.entries(trustedFolders(env))
    .filter(([path, level]) =>
      `${folder}/`.startsWith(join(level === 'TRUST_PARENT' ? dirname(path) : path, '/')),
    )
    .sort(([one], [other]) => other.length - one.length);
  return nearest && (nearest[1] === 'TRUST_FOLDER' || nearest[1] === 'TRUST_PARENT');
}
