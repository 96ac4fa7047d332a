import { randomUUID } from 'node:crypto';
import { dirname, join, resolve } from 'node:path';
import type { Env } from '../core/words.ts';
import { textOf } from '../files/if-there.ts';
import type { Adapter, Launch, LaunchRequest } from './adapter.ts';
import { cloudsNamedIn } from './credentials.ts';
import { grantsFor } from './grants.ts';
import { fitsArgument, pointerTo } from './message.ts';
import { extensionSource } from './pi-extension.ts';
import { findSession, piRecord } from './records/pi.ts';
import { holdFileTools } from './sandbox/file-tools.ts';
import { sandboxedShell } from './sandbox/script.ts';
import { piLayout, piRules } from './screen/pi.ts';
import { hasFlag, homeOf, readSettings, takeFlag, writeSettings } from './settings.ts';
import { type Table, textAt } from './table.ts';

export const pi: Adapter = {
  launch,
  hasConversation: (id, { env, checkout }) =>
    /"role":"user"/.test(textOf(findSession(sessionsOf(env, checkout), id) ?? '')),
  homes: ['PI_CODING_AGENT_DIR'],
  // It takes no `--model=NAME`.
  withModel: (args, model) => [...takeFlag(args, '--model').rest, '--model', model],
  instructions: ['AGENTS.md', 'AGENTS.override.md', 'CLAUDE.md'],
  hasStopHook: () => true,
  clouds: (env, args) => cloudsNamedIn([...args, piFile(env, 'settings.json').defaultProvider]),
  sandboxNeeds: () => [],
  providers: (env) => piFile(env, 'models.json').providers,
  layout: piLayout,
  rules: piRules,
  record: piRecord,
  isFlatRate: (env) => textAt(piFile(env, 'auth.json'), 'openai', 'type') === 'oauth',
};

const piHome = (env: Env): string => expanded(env.PI_CODING_AGENT_DIR || '~/.pi/agent', env);
const expanded = (path: string, env: Env): string => path.replace(/^~(?=\/|$)/, () => homeOf(env));

export const piFile = (env: Env, name: string): Table => readSettings(join(piHome(env), name));

function sessionsOf(env: Env, checkout: string, given?: string): string {
  const chosen =
    given || env.PI_CODING_AGENT_SESSION_DIR || textAt(piFile(env, 'settings.json'), 'sessionDir');
  if (chosen) return resolve(checkout, expanded(chosen, env));
  return join(piHome(env), 'sessions', `--${checkout.slice(1).replace(/[/\\:]/g, '-')}--`);
}

function launch(request: LaunchRequest, userArgs: string[]): Launch {
  const { folder, env, root, checkout, prompt, resume, sandbox } = request;
  const { value: given, rest: args } = takeFlag(userArgs, '--session-dir');
  const records = sessionsOf(env, checkout, given);
  const conversation = resume ?? randomUUID();
  const opening = fitsArgument(prompt) ? prompt : pointerTo(request);
  if (sandbox) holdFileTools(folder, sandbox.rules, env);
  const shell = sandbox && sandboxedShell(request, sandbox);
  const source = extensionSource({ worker: folder.command, shell, opening, prompt });

  // It would ask anew about each worktree.
  const trusted = piTrust(root, env);
  const isDecided = trusted === undefined || hasFlag(args, '--approve', '-a', '--no-approve', '-na');
  const argv = [
    'pi',
    ...args,
    ...(isDecided ? [] : [trusted ? '--approve' : '--no-approve']),
    ...['--extension', writeSettings(folder, 'panefleet.mjs', source)],
    ...['--session-dir', records, '--session-id', conversation],
    ...(opening ? ['--', opening] : []),
  ];
  const asking: Launch['asking'] = { byPolicy: ['command', 'file'], grants: grantsFor(request) };
  return { argv, env: {}, conversation, records, asking };
}

/** What the user told pi about the folder or the nearest one above it, if anything. */
export function piTrust(
  folder: string,
  env: Env,
  decisions = piFile(env, 'trust.json'),
): boolean | undefined {
  const decision = decisions[folder];
  if (typeof decision === 'boolean') return decision;
  return folder === dirname(folder) ? undefined : piTrust(dirname(folder), env, decisions);
}
