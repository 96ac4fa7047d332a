import type * as ChildProcess from 'node:child_process';
import type * as Files from 'node:fs';

type PluginSettings = {
  worker: string;
  folder: string;
  usageFile: string;
  /** Patterns of the commands that run without asking. */
  commands: string[];
  /** Set where its commands run in a sandbox: the pattern of the tools that the hook then judges too. */
  fileTools: string | null;
  /** What the command line gave as the first message, and the whole of it. */
  opening: string;
  prompt: string;
  resume: string | null;
};

type Permission = string | Record<string, string>;
type Part = { type: string; text?: string };
type Client = {
  session: { promptAsync(call: { path: { id: string }; body: { parts: Part[] } }): Promise<unknown> };
};
type Tokens = { input: number; output: number; reasoning: number; cache: { read: number; write: number } };
type Info = { id: string; parentID?: string; time: { created: number }; cost?: number; tokens?: Tokens };
type Event = { type: string; properties: { sessionID?: string; info?: Info } };

/** A module for OpenCode to load. */
export const pluginSource = (settings: PluginSettings): string =>
  [
    "import * as processes from 'node:child_process';",
    "import * as files from 'node:fs';",
    `export default async (context) => (${plugin})(context, ${JSON.stringify(settings)}, processes, files);`,
  ].join('\n');

/** Runs inside OpenCode, from its source text, so it may use nothing but its arguments. */
function plugin(
  { client, directory }: { client: Client; directory: string },
  settings: PluginSettings,
  processes: typeof ChildProcess,
  files: typeof Files,
) {
  const startedAt = Date.now();
  const replies = new Map<string, { tokens: number; usd: number }>();
  let conversation = settings.resume;
  let turnEndsWell = false;

  const say = (id: string, text: string) =>
    client.session.promptAsync({ path: { id }, body: { parts: [{ type: 'text', text }] } }).catch(() => {});

  /** Calls the hook as the other CLIs do, and gives its objection if it has one. */
  const hook = (hook_event_name: string, more?: object) =>
    new Promise<string | null>((resolve) => {
      const child = processes.execFile(settings.worker, ['hook'], { timeout: 30_000 }, (error, _out, why) =>
        resolve(error?.code === 2 ? why.trim() : null),
      );
      child.stdin?.on('error', () => {});
      child.stdin?.end(JSON.stringify({ hook_event_name, session_id: conversation, ...more }));
    });

  function saveUsage(): void {
    const total = (kind: 'tokens' | 'usd') => [...replies.values()].reduce((sum, it) => sum + it[kind], 0);
    const totals = { conversation, tokens: total('tokens'), usd: total('usd') };
    files.writeFileSync(`${settings.usageFile}.tmp`, JSON.stringify(totals));
    files.renameSync(`${settings.usageFile}.tmp`, settings.usageFile);
  }

  async function onEvent({ type, properties: { sessionID, info } }: Event): Promise<void> {
    if (type === 'session.created' && info && !info.parentID) {
      conversation = info.id;
      saveUsage();
    } else if (type === 'message.updated' && info?.tokens && info.time.created >= startedAt) {
      const { input, output, reasoning, cache } = info.tokens;
      replies.set(info.id, {
        tokens: input + output + reasoning + cache.read + cache.write,
        usd: info.cost ?? 0,
      });
      saveUsage();
    } else if (type === 'permission.asked' || type === 'question.asked') {
      await hook('PermissionRequest');
    } else if (type === 'session.error' && sessionID === conversation) {
      turnEndsWell = false;
    } else if (type === 'session.idle' && sessionID === conversation && turnEndsWell) {
      turnEndsWell = false;
      const reminder = await hook('Stop');
      if (reminder) await say(sessionID, reminder);
    }
  }

  /** The last pattern that matches wins, so ours go after the user's catch-all and before their others. */
  function grant(
    permissions: Record<string, Permission>,
    tool: string,
    patterns: string[],
    except?: string,
  ): void {
    const patternsOf = (given: Permission = {}) => (typeof given === 'string' ? { '*': given } : given);
    const tools = Object.keys(permissions);
    const general = patternsOf(permissions['*']);
    const own = tools.indexOf(tool) > tools.indexOf('*') ? patternsOf(permissions[tool]) : {};
    const { '*': otherwise, ...particular } = { ...general, ...own };
    // The order of the tools counts too.
    delete permissions[tool];
    const asBefore = (pattern?: string) => (pattern && otherwise ? { [pattern]: otherwise } : {});
    const ours = Object.fromEntries(patterns.map((pattern) => [pattern, 'allow']));
    permissions[tool] = { ...asBefore('*'), ...ours, ...asBefore(except), ...particular };
  }

  if (settings.resume) setTimeout(say, 0, settings.resume, settings.prompt);

  return {
    event: ({ event }: { event: Event }) => onEvent(event).catch(() => {}),
    async config(config: { permission?: Record<string, Permission> }) {
      config.permission ??= {};
      const { fileTools: isSandboxed, commands, folder } = settings;
      grant(config.permission, 'bash', isSandboxed ? ['*'] : commands);
      grant(config.permission, 'edit', ['*'], isSandboxed ? undefined : '../*');
      grant(config.permission, 'external_directory', [isSandboxed ? '*' : `${folder}/*`]);
    },
    async 'chat.message'({ sessionID }: { sessionID: string }, { parts }: { parts: Part[] }) {
      if (sessionID === conversation) turnEndsWell = true;
      for (const part of parts) if (part.text === settings.opening) part.text = settings.prompt;
    },
    async 'tool.execute.before'({ tool }: { tool: string }, { args }: { args: object }) {
      const isJudged = tool === 'bash' || new RegExp(`^(${settings.fileTools})$`).test(tool);
      const tool_name = tool === 'bash' ? 'Bash' : tool;
      const why = isJudged && (await hook('PreToolUse', { cwd: directory, tool_name, tool_input: args }));
      if (why) throw new Error(why);
    },
  };
}
