import type * as ChildProcess from 'node:child_process';
import type * as Files from 'node:fs';

type PluginSettings = {
  worker: string;
  folder: string;
  eventsFile: string;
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
type Part = { type: string; text?: string; time?: { end?: number }; state?: { status: string } };
type Info = {
  id: string;
  parentID?: string;
  providerID?: string;
  time: { created: number };
  tokens?: object;
};
type Client = {
  _client: { post(call: { url: string; body: object; headers: object }): Promise<unknown> };
  session: {
    promptAsync(call: { path: { id: string }; body: { parts: Part[] } }): Promise<unknown>;
    messages(call: { path: { id: string } }): Promise<{ data?: { info: Info; parts: Part[] }[] }>;
  };
};
type Properties = {
  id?: string;
  permission?: string;
  tool?: { callID: string };
  sessionID?: string;
  info?: Info;
  part?: Part;
  status?: { message?: string; next?: number };
  error?: { name: string; data?: { message?: string } };
};
type Event = { type: string; properties: Properties };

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
  /** The calls of tools that are under way, as the hook is told of them. */
  const calls = new Map<string, object>();
  let conversation = settings.resume;
  let turnEndsWell = false;
  let lastWords = '';

  const say = (id: string, text: string) =>
    client.session.promptAsync({ path: { id }, body: { parts: [{ type: 'text', text }] } }).catch(() => {});

  /** Calls the hook as the other CLIs do, and gives its objection, or else what it prints. */
  const hook = (hook_event_name: string, more?: object) =>
    new Promise<string>((resolve) => {
      const child = processes.execFile(settings.worker, ['hook'], { timeout: 30_000 }, (error, out, why) =>
        resolve(error?.code === 2 ? why.trim() : out),
      );
      child.stdin?.on('error', () => {});
      child.stdin?.end(JSON.stringify({ hook_event_name, session_id: conversation, ...more }));
    });

  /** With a reason, a refusal does not end the turn. The client has no method that takes one. */
  async function answer({ id, permission, tool }: Properties): Promise<void> {
    const call = (permission !== 'doom_loop' && calls.get(tool?.callID ?? '')) || { tool_name: permission };
    const said = await hook('PermissionRequest', call);
    if (!said) return;
    const { behavior, message } = JSON.parse(said).hookSpecificOutput.decision;
    const body = { reply: behavior === 'allow' ? 'once' : 'reject', message };
    await client._client.post({
      url: `/permission/${id}/reply`,
      body,
      headers: { 'content-type': 'application/json' },
    });
  }

  const record = (what: object) =>
    files.appendFileSync(settings.eventsFile, `${JSON.stringify({ at: Date.now(), ...what })}\n`, {
      mode: 0o600,
    });

  /** While a part is written or a tool runs, there is an event for every few words. */
  const isWorthRecording = ({ type, time, state }: Part) =>
    type === 'text' ? !time || time.end : type === 'tool' && state?.status !== 'pending';

  function recordEvent({ type, properties: { sessionID, info, part, status, error } }: Event): void {
    const aside = sessionID !== conversation;
    const failure =
      status?.message ?? (error?.name === 'MessageAbortedError' ? undefined : error?.data?.message);
    if (failure) record({ aside, failure, next: status?.next });
    if (type === 'message.updated' && info?.tokens)
      record({ aside, at: info.time.created, message: info, isLogin: isLogin(info.providerID) });
    if (!part || !isWorthRecording(part)) return;
    record({
      aside,
      part: { ...part, state: { ...part.state, metadata: undefined, attachments: undefined } },
    });
    if (!aside) lastWords = (part.time && part.text) || '';
  }

  function isLogin(provider = ''): boolean {
    const data = process.env.XDG_DATA_HOME || `${process.env.HOME}/.local/share`;
    try {
      return JSON.parse(files.readFileSync(`${data}/opencode/auth.json`, 'utf8'))[provider].type === 'oauth';
    } catch {
      return false;
    }
  }

  async function resume(id: string): Promise<void> {
    const { data = [] } = await client.session.messages({ path: { id } }).catch(() => ({ data: [] }));
    for (const { info, parts } of data) {
      for (const part of parts.filter(isWorthRecording)) record({ at: info.time.created, part });
    }
    if (settings.prompt) await say(id, settings.prompt);
  }

  async function onEvent({ type, properties }: Event): Promise<void> {
    const { sessionID, info } = properties;
    recordEvent({ type, properties });
    if (type === 'session.created' && info && !info.parentID) {
      conversation = info.id;
      record({ conversation });
    } else if (type === 'permission.asked') {
      await answer(properties);
    } else if (type === 'question.asked') {
      await hook('PermissionRequest');
    } else if (type === 'session.error' && sessionID === conversation) {
      turnEndsWell = false;
    } else if (type === 'session.idle' && sessionID === conversation && turnEndsWell) {
      turnEndsWell = false;
      const reminder = await hook('Stop', { last_assistant_message: lastWords });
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

  if (settings.resume) setTimeout(resume, 0, settings.resume);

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
      if (sessionID === conversation) {
        turnEndsWell = true;
        if (settings.resume) void hook('UserPromptSubmit');
      }
      for (const part of parts) if (part.text === settings.opening) part.text = settings.prompt;
    },
    async 'tool.execute.before'(
      { tool, callID }: { tool: string; callID: string },
      { args }: { args: object },
    ) {
      const isJudged = tool === 'bash' || new RegExp(`^(${settings.fileTools})$`).test(tool);
      const call = { cwd: directory, tool_name: tool === 'bash' ? 'Bash' : tool, tool_input: args };
      const why = isJudged && (await hook('PreToolUse', call));
      if (why) throw new Error(why);
      calls.set(callID, call);
    },
    'tool.execute.after': async ({ callID }: { callID: string }) => void calls.delete(callID),
  };
}
