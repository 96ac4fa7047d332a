import { randomUUID } from 'node:crypto';
import { join, resolve } from 'node:path';
import { shellQuote } from '../core/text.ts';
import type { Env } from '../core/words.ts';
import { textOf } from '../files/if-there.ts';
import type { Adapter, Launch, LaunchRequest } from './adapter.ts';
import { cloudsNamedIn } from './credentials.ts';
import { commandTimeoutMs, grantsFor } from './grants.ts';
import { fitsArgument } from './message.ts';
import { claudeWish } from './permissions/dialogs.ts';
import type { Asking } from './permissions/terms.ts';
import { FILE_TOOLS } from './permissions/wish.ts';
import { claudeRecord, findTranscript, statusFile } from './records/claude.ts';
import { sandboxClaude } from './sandbox/claude.ts';
import { claudeLayout, claudeRules } from './screen/claude.ts';
import { hasFlag, homeOf, hookCommand, readSettings, takeFlag, writeSettings } from './settings.ts';
import { listAt, parseTable, type Table, tableAt, textAt, textsAt, valueAt } from './table.ts';

export const claude: Adapter = {
  launch,
  hasConversation: (id, { env }) => /"type":"user"/.test(textOf(findTranscript(recordsOf(env), id) ?? '')),
  homes: ['CLAUDE_CONFIG_DIR'],
  instructions: [
    'CLAUDE.md',
    'CLAUDE.local.md',
    'AGENTS.md',
    ...['CLAUDE.md', 'rules', 'skills', 'agents'].map((name) => `.claude/${name}`),
  ],
  hasStopHook: (args) => !hasFlag(args, '--bare', '--safe-mode'),
  clouds: (env) =>
    cloudsNamedIn(
      Object.keys(env).filter((name) => /^CLAUDE_CODE_USE_\w+=(1|true)$/i.test(`${name}=${env[name]}`)),
    ),
  sandboxNeeds: () => [],
  wishIn: claudeWish,
  layout: claudeLayout,
  rules: claudeRules,
  record: claudeRecord,
};

const HOOKS = ['UserPromptSubmit', 'PreToolUse', 'PermissionRequest', 'Stop', 'StopFailure'];
const FREER_MODES = ['auto', 'bypassPermissions'];

const claudeHome = (env: Env): string => env.CLAUDE_CONFIG_DIR || join(homeOf(env), '.claude');
const recordsOf = (env: Env): string => join(claudeHome(env), 'projects');

function launch(request: LaunchRequest, userArgs: string[]): Launch {
  const { folder, root, checkout, env, prompt, resume, sandbox } = request;
  const home = claudeHome(env);
  const records = recordsOf(env);
  const conversation = resume ?? randomUUID();

  // Only one --settings counts, so the user's is merged into ours.
  const { value: given = '{}', rest } = takeFlag(userArgs, '--settings');
  // `dontAsk` would deny edits too, and tell no hook what it denies. The hook does its work instead.
  const mode = takeFlag(rest, '--permission-mode');
  const never = mode.value === 'dontAsk';
  const args = never ? mode.rest : rest;
  const own = given.trimStart().startsWith('{') ? parseTable(given) : readSettings(resolve(checkout, given));
  // Claude Code loads these by itself, the local ones from the main checkout. The first to say wins.
  const layers = [
    own,
    readSettings(join(root, '.claude/settings.local.json')),
    readSettings(join(home, 'settings.json')),
  ];
  const setting = (...path: string[]) => layers.map((layer) => textAt(layer, ...path)).find(Boolean);
  const all = layers.toSpliced(2, 0, readSettings(join(checkout, '.claude/settings.json')));
  const hooksOff =
    all.map((layer) => valueAt(layer, 'disableAllHooks')).find((it) => it !== undefined) === true;
  const settings = {
    ...settingsFor(request, own, setting('statusLine', 'command')),
    // Here they outrank the `env` of its other settings. One sandbox does not run inside another on macOS.
    ...(sandbox && {
      env: { ...tableAt(own, 'env'), ...sandboxClaude(request, sandbox, home) },
      sandbox: { enabled: false },
    }),
  };
  const keepsMode =
    hasFlag(args, '--permission-mode', '--dangerously-skip-permissions') ||
    FREER_MODES.includes(setting('permissions', 'defaultMode') ?? '');

  const argv = [
    'claude',
    ...args,
    ...(keepsMode ? [] : ['--permission-mode', 'acceptEdits']),
    ...['--settings', writeSettings(folder, 'settings.json', JSON.stringify(settings))],
    ...[resume ? '--resume' : '--session-id', conversation],
  ];
  const timeout = String(commandTimeoutMs(request.config.limits));
  return {
    argv: fitsArgument(prompt)
      ? [...argv, ...(prompt ? ['--', prompt] : [])]
      : ['/bin/sh', '-c', 'exec "$@" <"$0"', writeSettings(folder, 'message.md', prompt), ...argv],
    env: {
      BASH_DEFAULT_TIMEOUT_MS: timeout,
      BASH_MAX_TIMEOUT_MS: timeout,
      CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1',
      // In the input box, a suggestion looks like half-typed text.
      CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION: 'false',
    },
    conversation,
    records,
    asking: { ...leftToPolicy(all, mode.value), never, hooksOff },
  };
}

/** All but what the user wants to be asked about. */
function leftToPolicy(layers: Table[], mode = ''): Asking {
  const rules = layers.flatMap((layer) => textsAt(layer, 'permissions', 'ask'));
  const commands = rules.map((rule) => /^Bash\((.+)\)$/s.exec(rule)?.[1]);
  const tools = rules.filter((_, place) => !commands[place]).map((rule) => rule.split('(')[0]);
  if (['default', 'manual', 'plan'].includes(mode)) tools.push('Edit');
  const patterns = { command: 'Bash', file: FILE_TOOLS, web: 'WebFetch' };
  return {
    byPolicy: (['command', 'file', 'web'] as const).filter(
      (kind) => !tools.some((tool) => new RegExp(`^(\\*|${patterns[kind]})$`).test(tool ?? '')),
    ),
    askedCommands: commands.filter((pattern) => pattern !== undefined),
  };
}

function settingsFor(request: LaunchRequest, own: Table, statusLine: string | undefined): Table {
  const { folder, sandbox } = request;
  const { prefixes, exact } = grantsFor(request);
  const allow = [
    ...listAt(own, 'permissions', 'allow'),
    ...prefixes.map((prefix) => `Bash(${escaped(prefix)} *)`),
    ...exact.map((command) => `Bash(${escaped(command)})`),
    ...(sandbox ? ['Bash'] : []),
    `Read(/${escaped(folder.dir)}/**)`,
  ];
  const hooks = HOOKS.map((event) => {
    const ours = { type: 'command', command: `${hookCommand(folder)} claude` };
    const matcher = event === 'PreToolUse' ? (sandbox ? `^(Bash|${FILE_TOOLS})$` : 'Bash') : undefined;
    return [event, [...listAt(own, 'hooks', event), { matcher, hooks: [ours] }]];
  });
  // The status line is the only live account of dollars. The user's own still gets its input.
  const status = shellQuote(statusFile(folder));
  const command = `cat >${status}.$$ && mv ${status}.$$ ${status}${statusLine ? ` && (${statusLine}\n) <${status}` : ''}`;
  return {
    ...own,
    permissions: { ...tableAt(own, 'permissions'), allow },
    hooks: { ...tableAt(own, 'hooks'), ...Object.fromEntries(hooks) },
    statusLine: { type: 'command', command },
  };
}

const escaped = (text: string): string => text.replace(/[\\()*]/g, '\\$&');
