import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { parse as parseJsonc } from 'jsonc-parser';
import type { Env } from '../core/words.ts';
import type { Adapter, Launch, LaunchRequest } from './adapter.ts';
import { cloudsNamedIn } from './credentials.ts';
import { commandTimeoutMs, grantsFor } from './grants.ts';
import { fitsArgument, pointerTo } from './message.ts';
import { pluginSource } from './opencode-plugin.ts';
import { FILE_TOOLS } from './permissions/wish.ts';
import { eventsFile, opencodeRecord } from './records/opencode.ts';
import { holdFileTools } from './sandbox/file-tools.ts';
import { sandboxedShell } from './sandbox/script.ts';
import { opencodeLayout, opencodeRules } from './screen/opencode.ts';
import { hasFlag, homeOf, localSettings, readSettings, writeSettings } from './settings.ts';
import { listAt, tableAt } from './table.ts';

export const opencode: Adapter = {
  launch,
  hasConversation,
  homes: ['XDG_DATA_HOME', 'OPENCODE_CONFIG_DIR'],
  instructions: ['AGENTS.md', 'CLAUDE.md', '.opencode/skills', '.claude/skills', '.agents/skills'],
  hasStopHook: (args) => !hasFlag(args, '--pure'),
  clouds: (env, args) =>
    cloudsNamedIn([...args, ...configFiles(env).map((file) => readSettings(file).model)]),
  sandboxNeeds: () => [],
  providers: (env) => [
    env.OPENCODE_CONFIG_CONTENT,
    ...configFiles(env).map((file) => readSettings(file).provider),
  ],
  layout: opencodeLayout,
  rules: opencodeRules,
  record: opencodeRecord,
};

const CONFIG_NAMES = ['opencode.json', 'opencode.jsonc'];

function configFiles(env: Env): string[] {
  const folder = join(env.XDG_CONFIG_HOME || join(homeOf(env), '.config'), 'opencode');
  return [...CONFIG_NAMES.map((name) => join(folder, name)), env.OPENCODE_CONFIG ?? ''];
}

/** Only it can read its database. If it cannot be asked, the conversation is tried. */
async function hasConversation(
  id: string,
  { env, checkout }: { env: Env; checkout: string },
): Promise<boolean> {
  if (!/^\w+$/.test(id)) return false;
  const query = `select count(*) as said from message where session_id = '${id}'`;
  return promisify(execFile)('opencode', ['db', query, '--format', 'json'], {
    env,
    cwd: checkout,
    timeout: 30_000,
  }).then(
    ({ stdout }) => !/"said": ?0\b/.test(stdout),
    () => true,
  );
}

function launch(request: LaunchRequest, args: string[]): Launch {
  const { folder, env, prompt, resume = null, sandbox } = request;
  const { prefixes, exact } = grantsFor(request);
  const opening = fitsArgument(prompt) ? prompt : pointerTo(request);
  if (sandbox) holdFileTools(folder, sandbox.rules, env);
  const source = pluginSource({
    worker: folder.command,
    folder: folder.dir,
    eventsFile: eventsFile(folder),
    // Its patterns have no way to escape a wildcard, so `?` stands for the `*` of a command.
    commands: [
      ...prefixes.map((it) => `${it.replaceAll('*', '?')} *`),
      ...exact.map((it) => it.replaceAll('*', '?')),
    ],
    fileTools: sandbox && FILE_TOOLS,
    opening,
    prompt,
    resume,
  });

  const given = tableAt(parseJsonc(env.OPENCODE_CONFIG_CONTENT ?? '{}'));
  const local = CONFIG_NAMES.flatMap((name) => [name, `.opencode/${name}`])
    .map((path) => localSettings(request, path).permission)
    .findLast(Boolean);
  // Beside other files, a plugin may silently fail to load.
  const plugin = pathToFileURL(writeSettings(folder, 'plugin/panefleet.mjs', source)).href;
  const config = {
    permission: local,
    ...given,
    ...(sandbox && { shell: sandboxedShell(request, sandbox) }),
    plugin: [...listAt(given, 'plugin'), plugin],
  };
  return {
    // With --session it ignores --prompt, so then the plugin sends it.
    argv: ['opencode', ...args, ...(resume ? ['--session', resume] : [`--prompt=${opening}`])],
    env: {
      OPENCODE_CONFIG_CONTENT: JSON.stringify(config),
      OPENCODE_EXPERIMENTAL_BASH_DEFAULT_TIMEOUT_MS: String(commandTimeoutMs(request.config.limits)),
    },
    conversation: resume,
    records: null,
  };
}
