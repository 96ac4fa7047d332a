import { ROLES, type Role } from './roles.ts';

export const MOST_REMINDERS = 2;

/** What an agent hears when it ends its turn with no report. */
export const reminder = (role: Role): string =>
  `You ended your turn without reporting, and nothing will wake you. Finish the work in the foreground, then ${ROLES[role].howToReport}. ` +
  'If you need a decision, run "$PANEFLEET" ask QUESTION. If the work should not go on, run "$PANEFLEET" park --class CLASS --why TEXT.';

export const GO_ON = 'The last request did not get through. Please go on where you left off.';

export const planAnswered = (answer: string): string =>
  `The answer to your plan: ${answer}\n\nBuild it now, with any change that this asks for. Only if it turns the plan down or asks for another, propose again.`;
