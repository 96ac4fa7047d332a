import { readFileSync, writeSync } from 'node:fs';
import { fileToolRefusal } from '../agents/sandbox/file-tools.ts';
import { parseTable, type Table, textAt } from '../agents/table.ts';
import type { Activity } from '../core/words.ts';
import { type AttemptFolder, spool } from '../protocol/attempt-folder.ts';
import type { Answer } from './hook/before-command.ts';
import { noteSpokenTo, remind } from './hook/remind.ts';

/** Every CLI that has hooks takes this status as a refusal, with the reason on stderr. */
const OBJECTION = 2;

/**
 * `"$PANEFLEET" hook [claude|copilot]`: handles the event that an agent CLI gives as JSON on stdin.
 * If anything goes wrong it says nothing, and the agent goes on as if it had no hook.
 */
export async function runHook(folder: AttemptFolder, args: string[]): Promise<void> {
  const answer = await answerAs(args[0], folder).catch(() => null);
  if (!answer) return;
  if ('output' in answer) return void process.stdout.write(JSON.stringify(answer.output));
  writeSync(2, `${answer.objection}\n`);
  process.exitCode = OBJECTION;
}

async function answerAs(cli: string | undefined, folder: AttemptFolder): Promise<Answer> {
  const event = parseTable(readFileSync(0, 'utf8'));
  const ask = (asked: Table) => answerTo(folder, asked, cli);
  return cli === 'copilot'
    ? (await import('./hook/copilot.ts')).answerCopilot(folder, event, ask)
    : ask(event);
}

async function answerTo(folder: AttemptFolder, event: Table, cli: string | undefined): Promise<Answer> {
  const reason = textAt(event, 'hook_event_name') ?? '';
  const report = (activity: Activity): null => {
    spool(folder, { kind: 'hook', activity, reason, conversation: textAt(event, 'session_id') });
    return null;
  };

  switch (reason) {
    case 'PreToolUse':
    case 'BeforeTool': {
      const objection = fileToolRefusal(folder, event);
      if (objection) return { objection };
      return (await import('./hook/before-command.ts')).beforeCommand(folder, event, cli === 'claude');
    }
    case 'Stop':
    case 'AfterAgent': {
      const objection = remind(folder, event);
      return objection === null ? report('idle') : { objection };
    }
    case 'StopFailure':
      return report(event.error === 'rate_limit' ? 'throttled' : 'errored');
    case 'PermissionRequest':
      return (await import('./hook/permission.ts')).answerRequest(folder, event) ?? report('needs-input');
    case 'UserPromptSubmit':
      noteSpokenTo(folder);
      return report('working');
    default:
      return null;
  }
}
