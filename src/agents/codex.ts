import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { writes } from '../core/roles.ts';
import type { Env } from '../core/words.ts';
import { textOf } from '../files/if-there.ts';
import type { Adapter, Launch, LaunchRequest } from './adapter.ts';
import { cloudsNamedIn } from './credentials.ts';
import { pointerTo, splitIntoArguments } from './message.ts';
import { codexWish } from './permissions/dialogs.ts';
import { codexRefused } from './permissions/results.ts';
import { codexRecord, findRollout, hasChatGptLogin } from './records/codex.ts';
import { bridgeLocalServers, codexProfile } from './sandbox/codex.ts';
import { throughEnvironmentPolicy } from './sandbox/codex-environment.ts';
import { codexLayout, codexRules } from './screen/codex.ts';
import { hasFlag, homeOf, hookCommand, localSettings, readSettings } from './settings.ts';
import { type Table, tableAt, textAt, textsAt, valueAt } from './table.ts';

export const codex: Adapter = {
  launch,
  hasConversation: (id, { env }) => /"role":"user"/.test(textOf(findRollout(recordsOf(env), id) ?? '')),
  homes: ['CODEX_HOME'],
  instructions: ['AGENTS.md', 'AGENTS.override.md', '.agents/skills'],
  // Codex runs hooks outside its sandbox, and unreviewed ones only with this flag: the user's choice.
  hasStopHook: (args) => hasFlag(args, '--dangerously-bypass-hook-trust'),
  clouds: (env, args) => cloudsNamedIn([...args, readSettings(configFile(env)).model_provider]),
  sandboxNeeds: (env, args) =>
    hasFlag(args, ...SANDBOX_FLAGS) || readSettings(configFile(env)).sandbox_mode === FREE ? null : ['socat'],
  providers: (env) => readSettings(configFile(env)).model_providers,
  wishIn: codexWish,
  refusedIn: codexRefused,
  layout: codexLayout,
  rules: codexRules,
  record: codexRecord,
  isFlatRate: (env) => hasChatGptLogin(codexHome(env)),
};

const HOOKS = ['UserPromptSubmit', 'PreToolUse', 'PermissionRequest', 'Stop'];
const SANDBOX_FLAGS = [
  '-s',
  '--sandbox',
  '--approve-for-me',
  '--dangerously-bypass-approvals-and-sandbox',
  '--yolo',
];
const FREE = 'danger-full-access';
const PERMISSION_KEYS = [
  'approval_policy',
  'sandbox_workspace_write.network_access',
  'sandbox_workspace_write.writable_roots',
];

const codexHome = (env: Env): string => env.CODEX_HOME || join(homeOf(env), '.codex');
const configFile = (env: Env): string => join(codexHome(env), 'config.toml');
const recordsOf = (env: Env): string => join(codexHome(env), 'sessions');

function launch(request: LaunchRequest, args: string[]): Launch {
  const { folder, env, resume: conversation = null, sandbox } = request;
  const records = recordsOf(env);
  const user = readSettings(configFile(env));
  const trusted = textAt(user, 'projects', request.root, 'trust_level') === 'trusted';
  const local = trusted ? localSettings(request, '.codex/config.toml') : {};
  const isFree = (local.sandbox_mode ?? user.sandbox_mode) === FREE;
  const roots = [user, local].flatMap((layer) => textsAt(layer, 'sandbox_workspace_write', 'writable_roots'));
  const hook = `[{hooks=[{type="command",command=${JSON.stringify(hookCommand(folder))}}]}]`;
  const { message, instructions } = messageFor(request, user);
  const bridges = sandbox && bridgeLocalServers(request, sandbox);
  const layers = [user, trusted ? readSettings(join(request.checkout, '.codex/config.toml')) : {}];

  const overrides = [
    // A login shell would replace the pane's PATH.
    'allow_login_shell=false',
    // Near a usage limit it would stop at a dialog that offers a smaller model.
    'notice.hide_rate_limit_model_nudge=true',
    ...throughEnvironmentPolicy({ ...env, ...bridges?.env }, layers, args),
    ...PERMISSION_KEYS.flatMap((key) => {
      const value = valueAt(local, ...key.split('.'));
      return value === undefined || value === tableAt(value) ? [] : [`${key}=${JSON.stringify(value)}`];
    }),
    ...approvedTools(request.config.allow, layers),
    ...(sandbox ? codexProfile(sandbox, request.checkout, roots) : []),
    ...(codex.hasStopHook(args) ? HOOKS.map((event) => `hooks.${event}=${hook}`) : []),
    ...(instructions ? [`developer_instructions=${instructions}`] : []),
  ];
  const argv = [
    ...(bridges?.entry ?? []),
    'codex',
    ...(conversation ? ['resume'] : []),
    ...overrides.flatMap((override) => ['-c', override]),
    ...args,
    // The shared daemon would run this pane's commands in another's environment, and outlive it.
    ...(hasFlag(args, '--no-daemon') ? [] : ['--no-daemon']),
    ...(sandbox || hasFlag(args, ...SANDBOX_FLAGS) ? [] : ['-s', isFree ? FREE : 'workspace-write']),
    // The attempt's folder among them is how its conversation is found.
    ...(sandbox ? [folder.dir] : writableFolders(request)).flatMap((path) => ['--add-dir', path]),
    '--',
    ...(conversation ? [conversation] : []),
    ...(message ? [message] : []),
  ];
  return { argv, env: bridges?.env ?? {}, conversation, records };
}

/** The tools of its MCP servers that `allow` names. To the model, a dash in either name is an underscore. */
function approvedTools(allow: string[], layers: Table[]): string[] {
  const servers = layers.flatMap((layer) => Object.keys(tableAt(layer, 'mcp_servers')));
  return allow.flatMap((entry) => {
    const [, named = '', tool = ''] = /^mcp__([\w-]+?)__([\w-]+)$/.exec(entry) ?? [];
    const server = servers.find((name) => name === named || name.replaceAll('-', '_') === named);
    const spellings = server ? [...new Set([tool, tool.replaceAll('_', '-')])] : [];
    return spellings.map((name) => `mcp_servers.${server}.tools.${name}.approval_mode="approve"`);
  });
}

/** What a commit writes, and not the hooks, the config or the journal that lie beside it. */
function writableFolders({
  role,
  folder,
  checkout: cwd,
  top: checkout = cwd,
  commonDir,
}: LaunchRequest): string[] {
  const gitDir = readFileSync(join(checkout, '.git'), 'utf8').replace(/^gitdir: |\r?\n$/g, '');
  const shared = writes({ role }) ? ['objects', 'refs', 'reftable', 'logs', 'lfs', 'rr-cache'] : [];
  // The sandbox fails to start if a missing folder lies inside another that it may write.
  return [
    folder.dir,
    ...(checkout === cwd ? [] : [checkout]),
    resolve(checkout, gitDir),
    ...shared.map((name) => join(commonDir, name)).filter(existsSync),
  ];
}

/** Codex takes a prompt from one argument only, so the start of a longer one goes in its instructions. */
function messageFor(request: LaunchRequest, user: Table): { message: string; instructions?: string } {
  const [first, second] = splitIntoArguments(request.prompt, 2) ?? [pointerTo(request)];
  if (second === undefined) return { message: first ?? '' };
  const opening =
    "The user's first message is too long to send in one piece. It begins here and goes on there.";
  const parts = [opening, first, textAt(user, 'developer_instructions') ?? 'End of the first piece.'];
  return { message: second, instructions: parts.join('\n\n') };
}
