import { answerWish } from '../../agents/permissions/answer.ts';
import { readTerms } from '../../agents/permissions/terms.ts';
import { wishOf } from '../../agents/permissions/wish.ts';
import { type Table, textAt } from '../../agents/table.ts';
import type { AttemptFolder } from '../../protocol/attempt-folder.ts';
import type { Answer } from './before-command.ts';

/** Claude Code announces these as it does a request for permission. */
const QUESTIONS = ['AskUserQuestion', 'ExitPlanMode'];

/** The answer to a CLI that is about to ask for permission; none if a person is to be asked. */
export function answerRequest(folder: AttemptFolder, event: Table): Answer {
  const terms = readTerms(folder);
  const tool = textAt(event, 'tool_name');
  if (!terms || !tool || QUESTIONS.includes(tool)) return null;
  const decision = answerWish(wishOf(event, terms.home), terms, folder);
  return decision && { output: { hookSpecificOutput: { hookEventName: 'PermissionRequest', decision } } };
}
