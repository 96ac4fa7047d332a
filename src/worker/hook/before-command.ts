import { simpleCommands } from '../../agents/shell-line.ts';
import { type Table, tableAt, textAt } from '../../agents/table.ts';
import { shellQuote } from '../../core/text.ts';
import { type AttemptFolder, spool } from '../../protocol/attempt-folder.ts';
import { judgeCommand, type Ruling } from '../guard/judge.ts';
import { BACKGROUND_REFUSAL } from '../guard/rules.ts';

/** What a hook has to say: an objection, which the agent reads, or JSON for the CLI. */
export type Answer = { objection: string } | { output: Table } | null;

const SHELL_TOOLS = ['Bash', 'run_shell_command'];

/** Puts the command that an agent is about to run to the guard. */
export function beforeCommand(folder: AttemptFolder, event: Table, spellsOutPaths: boolean): Answer {
  const input = tableAt(event, 'tool_input');
  const command = textAt(input, 'command');
  if (command === undefined || !SHELL_TOOLS.includes(textAt(event, 'tool_name') ?? '')) return null;

  const ruling: Ruling =
    input.run_in_background === true || input.is_background === true
      ? { allowed: false, why: BACKGROUND_REFUSAL }
      : judgeCommand(command);
  if (!ruling.allowed) {
    try {
      spool(folder, { kind: 'guarded', command, why: ruling.why });
    } catch {
      // The refusal stands even if the ledger never hears of it.
    }
    return { objection: ruling.why };
  }

  const spelled = spellsOutPaths ? spellOutPaths(command, folder) : command;
  if (spelled === command) return null;
  const updatedInput = { ...input, command: spelled };
  return { output: { hookSpecificOutput: { hookEventName: 'PreToolUse', updatedInput } } };
}

/**
 * Claude Code asks before any command with a variable in it, whatever its rules allow. With our two
 * variables replaced by their values, those rules judge the line as they would any other.
 */
function spellOutPaths(line: string, folder: AttemptFolder): string {
  if (!line.includes('PANEFLEET')) return line;
  const words = simpleCommands(line).flatMap(({ name, args }) => (name ? [name, ...args] : args));
  return words.reduceRight((spelled, { pos, end, text }) => {
    const variable = /^("?)\$(?:(\w+)|\{(\w+)\})\1$/.exec(text);
    const name = variable?.[2] ?? variable?.[3];
    const path =
      (name === 'PANEFLEET' && folder.command) || (name === 'PANEFLEET_PROMPT_FILE' && folder.prompt);
    return path ? `${spelled.slice(0, pos)}${shellQuote(path)}${spelled.slice(end)}` : spelled;
  }, line);
}
