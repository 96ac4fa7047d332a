import type { Role } from './words.ts';

export const MOST_REMINDERS = 2;

const REPORT: Record<Role, string> = {
  builder: 'commit it and run "$PANEFLEET" done',
  reviewer: 'run "$PANEFLEET" verdict pass, or verdict fail --finding TEXT',
  triager: 'run "$PANEFLEET" verdict build --size S|M|L',
};

/** What an agent hears when it ends its turn with no report. */
export const reminder = (role: Role): string =>
  `You ended your turn without reporting, and nothing will wake you. Finish the work in the foreground, then ${REPORT[role]}. ` +
  'If you need a decision, run "$PANEFLEET" ask QUESTION. If the work should not go on, run "$PANEFLEET" park --class CLASS --why TEXT.';

export const GO_ON = 'The last request did not get through. Please go on where you left off.';
