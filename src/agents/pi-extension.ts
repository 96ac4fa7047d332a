import type * as ChildProcess from 'node:child_process';
import { LIMIT_ENTRY } from './records/pi.ts';

type ExtensionSettings = {
  worker: string;
  /** The shell that runs a command in the sandbox, if there is one. */
  shell: string | null;
  /** What the command line gave as the first message, and the whole of it. */
  opening: string;
  prompt: string;
};

type Input = { command?: string; path?: string };
type Context = {
  cwd: string;
  sessionManager: { getSessionId(): string };
  ui: { select(title: string, options: string[]): Promise<string | undefined> };
};
type Events = {
  input: { text: string };
  tool_call: { toolName: string; input: Input };
  after_provider_response: { status: number; headers: Record<string, string> };
  message_end: { message: { role: string; content: { text?: string }[] } };
  agent_before_settle: { outcome: string; entries: unknown[] };
};
type Pi = {
  on<Name extends keyof Events>(name: Name, handle: (event: Events[Name], context: Context) => unknown): void;
  appendEntry(type: string, data: unknown): void;
};
type Answer = { objection?: string; decision?: { behavior: string; message?: string } };

/** A module for pi to load. */
export const extensionSource = (settings: ExtensionSettings): string =>
  [
    "import * as processes from 'node:child_process';",
    `export default (pi) => (${extension})(pi, ${JSON.stringify(settings)}, '${LIMIT_ENTRY}', processes);`,
  ].join('\n');

/** Runs inside pi, from its source text, so it may use nothing but its arguments. */
function extension(pi: Pi, settings: ExtensionSettings, limitEntry: string, processes: typeof ChildProcess) {
  /** pi's own tools, by the names that the hook knows. */
  const tools = new Map([
    ['bash', 'Bash'],
    ['read', 'Read'],
    ['ls', 'Read'],
    ['find', 'Grep'],
    ['grep', 'Grep'],
    ['write', 'Write'],
    ['edit', 'Edit'],
  ]);

  /** Calls the hook as the other CLIs do. */
  const hook = (hook_event_name: string, { cwd, sessionManager }: Context, more?: object) =>
    new Promise<Answer>((resolve) => {
      const child = processes.execFile(settings.worker, ['hook'], { timeout: 30_000 }, (error, out, why) => {
        if (error) resolve(error.code === 2 ? { objection: why.trim() } : {});
        else resolve(out.startsWith('{') ? { decision: JSON.parse(out).hookSpecificOutput?.decision } : {});
      });
      child.stdin?.on('error', () => {});
      child.stdin?.end(
        JSON.stringify({ hook_event_name, cwd, session_id: sessionManager.getSessionId(), ...more }),
      );
    });

  /** Why a call may not go ahead, if it may not. pi itself never asks. */
  async function objectionTo(tool_name: string, input: Input, context: Context): Promise<string | undefined> {
    // pi drops an `@` before a path, and takes a file's URL for the file.
    const given = (input.path ?? '.').replace(/^@/, '');
    const path = given.startsWith('file://') ? decodeURIComponent(new URL(given).pathname) : given;
    const call = { tool_name, tool_input: tool_name === 'Bash' ? input : { path } };
    const { objection } = await hook('PreToolUse', context, call);
    if (objection || settings.shell) return objection;

    const { decision } = await hook('PermissionRequest', context, call);
    if (decision) return decision.behavior === 'allow' ? undefined : (decision.message ?? 'It is refused.');
    const subject = input.command ?? `${tool_name} ${path}`;
    const choice = await context.ui.select(`${subject}\n\nAllow this?`, ['Yes', 'No']);
    return choice === 'Yes' ? undefined : 'The user did not allow it.';
  }

  pi.on('input', ({ text }) =>
    text === settings.opening ? { action: 'transform', text: settings.prompt } : undefined,
  );

  pi.on('tool_call', async ({ toolName, input }, context) => {
    const tool = tools.get(toolName);
    const reason = tool && (await objectionTo(tool, input, context));
    if (reason) return { block: true, reason };
    // This holds whichever extension provides the tool, as a tool of our own would not.
    if (tool === 'Bash' && settings.shell) {
      const quoted = (word = '') => `'${word.replaceAll("'", "'\\''")}'`;
      input.command = `exec ${quoted(settings.shell)} -c ${quoted(input.command)}`;
    }
    return undefined;
  });

  // Its record of a failed request has no headers.
  pi.on('after_provider_response', ({ status, headers }) => {
    const after = headers['retry-after'] ?? '';
    const until = /^\d+$/.test(after) ? Date.now() + Number(after) * 1000 : Date.parse(after);
    if (status === 429 && until) pi.appendEntry(limitEntry, { until });
  });

  let last_assistant_message = '';
  pi.on('message_end', ({ message: { role, content } }) => {
    if (role === 'assistant') last_assistant_message = content.flatMap(({ text }) => text ?? []).join('\n');
  });

  pi.on('agent_before_settle', async ({ outcome, entries }, context) => {
    if (outcome !== 'completed') return undefined;
    const { objection } = await hook('Stop', context, { last_assistant_message });
    const reminder = { type: 'custom_message', customType: 'panefleet', content: objection, display: true };
    return objection ? { entries: [...entries, reminder], continue: true } : undefined;
  });
}
