import type { RawCommand } from '../../core/commands.ts';
import { messageOf, Problem, refused } from '../../core/problem.ts';
import { counted } from '../../core/text.ts';
import type { UnitView } from '../../core/view/types.ts';
import { currentUnit, targets } from '../model/selection.ts';
import type { App } from '../model/state.ts';
import { say } from './notice.ts';

type Outcome = { status: number; message: string; taken: boolean };

/** Sends commands without waiting, and says what came of them. */
export function send(app: App, ...requests: RawCommand[]): void {
  void Promise.all(requests.map((request) => outcomeOf(app, request))).then((outcomes) =>
    report(app, outcomes),
  );
}

/** The same, for a form: if no command was taken in it throws, so that what was typed can be mended. */
export async function submit(app: App, ...requests: RawCommand[]): Promise<void> {
  const outcomes = await Promise.all(requests.map((request) => outcomeOf(app, request)));
  if (outcomes.every(({ taken }) => !taken)) throw refused(outcomes.map(({ message }) => message).join('\n'));
  report(app, outcomes);
}

/** The unit on screen. There must be one. */
export function current(app: App): UnitView {
  const unit = currentUnit(app.state);
  if (!unit) throw refused('No unit is selected. Move to one with j or k.');
  return unit;
}

/** The marked units, or else the one on screen. */
export function chosen(app: App): UnitView[] {
  const units = targets(app.state);
  return units.length > 0 ? units : [current(app)];
}

export const named = (units: UnitView[]): string =>
  units.length === 1 ? `${units[0]?.id}` : counted(units.length, 'unit');

async function outcomeOf(app: App, request: RawCommand): Promise<Outcome> {
  const label = 'unit' in request ? `${request.type} ${request.unit}` : request.type;
  const units = new Set('units' in request ? request.units : 'unit' in request ? [request.unit] : []);
  // Marks are used up, or the next key would act on units that the person has done with.
  const marked = new Set([...app.state.marked].filter((id) => !units.has(id)));
  app.set({ pending: [...app.state.pending, label], marked });
  try {
    return { ...(await app.data.command(request)), taken: true };
  } catch (error) {
    return { status: error instanceof Problem ? error.status : 1, message: messageOf(error), taken: false };
  } finally {
    app.set({ pending: app.state.pending.toSpliced(app.state.pending.indexOf(label), 1) });
  }
}

function report(app: App, outcomes: Outcome[]): void {
  const troubled = outcomes.filter(({ status }) => status !== 0);
  const fine = outcomes.length - troubled.length;
  const messages = troubled.map(({ message }) => message);
  if (fine > 0)
    messages.unshift(
      outcomes.length === 1 ? `${outcomes[0]?.message}` : `Done for ${counted(fine, 'unit')}.`,
    );
  const tone = troubled.length === 0 ? 'good' : troubled.every(({ status }) => status === 3) ? 'warn' : 'bad';
  say(app, messages.join('\n'), tone);
}
