import { ROLES, type Role } from './roles.ts';

export const MOST_REMINDERS = 2;

/** What an agent hears when it ends its turn with no report. */
export const reminder = (role: Role): string =>
  `You ended your turn without reporting, and nothing will wake you. Finish the work in the foreground, then ${ROLES[role].howToReport}. ` +
  'If you need a decision, run "$PANEFLEET" ask QUESTION. If the work should not go on, run "$PANEFLEET" park --class CLASS --why TEXT.';

export const GO_ON = 'The last request did not get through. Please go on where you left off.';

export const isNo = (answer: string): boolean =>
  /^\W*(no|nope|not yet|stop|wait|don['’]?t (build|do)|do not (build|do))(\s*([.,:;!—–-]|$)| (it|this|that|anything)\b)/i.test(
    answer,
  );

export const planAnswered = (answer: string): string =>
  `The answer to your plan: ${answer}\n\n${isNo(answer) ? 'That is no go-ahead. Propose another plan, or park the unit if none is wanted.' : 'Build it now, with any change that this asks for. Only if it turns the plan down or asks for another, propose again.'}`;
