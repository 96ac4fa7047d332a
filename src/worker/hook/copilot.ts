import { setTimeout as sleep } from 'node:timers/promises';
import { type HookNotes, readHookNotes } from '../../agents/copilot-notes.ts';
import { simpleCommands } from '../../agents/shell-line.ts';
import { type Table, tableAt, textAt, textsAt } from '../../agents/table.ts';
import { recordReader } from '../../agents/usage/records.ts';
import type { AttemptFolder } from '../../protocol/attempt-folder.ts';
import type { Answer } from './before-command.ts';

/** The hook as it answers the other CLIs. */
type Ask = (event: Table) => Promise<Answer>;

const FILE_TOOLS = /^(Read|Grep|Glob|Write|Edit)$/;
/** A request for permission has its own names for tools. */
const NAMES: Table = { bash: 'Bash', edit: 'Edit' };

/** Puts an event of Copilot CLI in the usual words, and the answer in its own: it shows no objection on stderr. */
export async function answerCopilot(folder: AttemptFolder, event: Table, ask: Ask): Promise<Answer> {
  const output = await outputFor(event, readHookNotes(folder), ask);
  return output && { output };
}

async function outputFor(event: Table, notes: HookNotes, ask: Ask): Promise<Table | null> {
  if (event.hookName === 'permissionRequest') {
    const tool = textAt(event, 'toolName') ?? '';
    const call = { cwd: event.cwd, tool_name: NAMES[tool] ?? tool, tool_input: event.toolInput };
    return permissionFor(call, notes, ask);
  }
  if (event.hook_event_name === 'PreToolUse') return beforeTool(event, notes, ask);

  const transcript = textAt(event, 'transcript_path');
  const answer = await ask({
    ...event,
    last_assistant_message:
      transcript && event.hook_event_name === 'Stop' ? await lastWordsIn(transcript) : undefined,
  });
  if (answer && 'objection' in answer) return { decision: 'block', reason: answer.objection };
  return notes.long && event.prompt === notes.long.opening ? { modifiedPrompt: notes.long.prompt } : null;
}

/** Its stop hook is told only where the record is, and that is written a moment late. It is whole once it has this hook's start. */
async function lastWordsIn(file: string): Promise<string | undefined> {
  const read = recordReader(/^\{"type":"(assistant\.message|user\.message|hook\.start)"/);
  const events = read(file);
  for (let looks = 0; looks < 100 && textAt(events.at(-1), 'data', 'hookType') !== 'agentStop'; looks++) {
    await sleep(20);
    events.push(...read(file));
  }
  return textAt(
    events.findLast(({ type }) => type === 'assistant.message'),
    'data',
    'content',
  );
}

async function beforeTool(event: Table, notes: HookNotes, ask: Ask): Promise<Table | null> {
  const deny = (why: unknown) => ({ permissionDecision: 'deny', permissionDecisionReason: why });
  const calls = inputsOf(event).map((tool_input) => ({ ...event, tool_input }));
  for (const call of calls) {
    const answer = await ask(call);
    if (answer && 'objection' in answer) return deny(answer.objection);
  }
  // It would leave a command running in the background after half a minute.
  if (event.tool_name === 'Bash') {
    return { modifiedArgs: { ...tableAt(event, 'tool_input'), initial_wait: notes.waitSeconds } };
  }
  // It asks about a path outside the checkout without a request to the hook.
  if (notes.sandboxed || !/^(Read|Grep|Glob)$/.test(textAt(event, 'tool_name') ?? '')) return null;
  const decisions = await Promise.all(calls.map((call) => permissionFor(call, notes, ask)));
  const refusal = decisions.find((decision) => decision?.behavior === 'deny');
  return refusal ? deny(refusal.message) : null;
}

/** A search names any number of folders, and so stands for that many calls. */
function inputsOf(event: Table): Table[] {
  const input = tableAt(event, 'tool_input');
  if (!FILE_TOOLS.test(textAt(event, 'tool_name') ?? '')) {
    return [{ ...input, run_in_background: input.mode === 'async' }];
  }
  const patchText = textAt(event, 'tool_input') ?? textAt(input, 'input') ?? textAt(input, 'patch');
  if (patchText) return [{ patchText }];
  const paths = [...textsAt(input, 'paths'), ...['paths', 'path'].flatMap((key) => textAt(input, key) ?? [])];
  return (paths.length > 0 ? paths : ['.']).map((path) => ({ path }));
}

async function permissionFor(call: Table, notes: HookNotes, ask: Ask): Promise<Table | null> {
  const parts = partsOf(call);
  const isUnder = (rules: string[]) => (part: Part) => rules.some((rule) => covers(rule, part));
  const isUsers = notes.allowsAll || parts.some(isUnder(notes.denied));
  // Besides a command, it would ask about each address and path in it.
  if (isUsers || ((!notes.sandboxed || call.tool_name !== 'Bash') && parts.every(isUnder(notes.allowed))))
    return null;
  const answer = await ask({ ...call, hook_event_name: 'PermissionRequest' });
  return answer && 'output' in answer ? tableAt(answer.output, 'hookSpecificOutput', 'decision') : null;
}

/** What one of its rules is matched against: the kind, and what stands in the brackets. */
type Part = { kind: string; text: string };

function partsOf(call: Table): Part[] {
  const line = textAt(call, 'tool_input', 'command') ?? '';
  const tool = textAt(call, 'tool_name') ?? '';
  if (tool === 'Edit') return [{ kind: 'write', text: textAt(call, 'tool_input', 'file_path') ?? '' }];
  const commands = tool === 'Bash' ? simpleCommands(line) : [];
  if (commands.length === 0) return [{ kind: tool, text: '' }];
  return commands.map(({ name, pos, end }) => ({ kind: 'shell', text: line.slice(name?.pos ?? pos, end) }));
}

function covers(rule: string, { kind, text }: Part): boolean {
  const [, name, inner = ''] = /^([^(]+)(?:\((.*?)(?::\*)?\))?$/.exec(rule) ?? [];
  if (kind === 'shell') return name === kind && (!inner || `${text} `.startsWith(`${inner} `));
  if (kind === 'write') return name === kind && text.endsWith(inner);
  // A tool of an MCP server is named after both.
  return kind.startsWith(`${name}`) && kind.endsWith(inner);
}
