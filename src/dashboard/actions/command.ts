import type { RawCommand } from '../../core/commands.ts';
import { messageOf, Problem, refused } from '../../core/problem.ts';
import type { Rehearsal } from '../../core/rehearsal.ts';
import { counted } from '../../core/text.ts';
import type { UnitView } from '../../core/view/types.ts';
import type { App } from '../model/state.ts';
import { say } from './notice.ts';

type Outcome = { status: number; message: string; taken: boolean; units?: UnitView[] };

/** Sends commands without waiting, and says what came of them. */
export function send(app: App, ...requests: RawCommand[]): void {
  void Promise.all(requests.map((request) => outcomeOf(app, request))).then((outcomes) =>
    report(app, outcomes),
  );
}

/**
 * The same, for a form: if no command was taken in it throws, so that what was typed can be mended.
 * Gives the units whose command was taken, and those that the answers are about.
 */
export async function submit(
  app: App,
  ...requests: RawCommand[]
): Promise<{ taken: string[]; units: UnitView[] }> {
  const outcomes = await Promise.all(requests.map((request) => outcomeOf(app, request)));
  if (outcomes.every(({ taken }) => !taken)) throw refused(outcomes.map(({ message }) => message).join('\n'));
  report(app, outcomes);
  return {
    taken: requests.flatMap((request, index) => (outcomes[index]?.taken ? unitsIn(request) : [])),
    units: outcomes.flatMap(({ units = [] }) => units),
  };
}

/** Throws what the supervisor would say if it would refuse them all, so that nobody fills in a form for nothing. */
export async function vet(
  app: App,
  of: Rehearsal['of'],
  units: { id: string; sha?: string }[],
): Promise<void> {
  const refusals = await Promise.all(units.map(({ id, sha }) => app.data.refusal({ of, unit: id, sha })));
  if (refusals.length > 0 && refusals.every(Boolean)) throw refused(refusals.join('\n'));
}

/** The header shows the label for as long as the work takes. */
export async function whilePending<Value>(app: App, label: string, work: Promise<Value>): Promise<Value> {
  app.set({ pending: [...app.state.pending, label] });
  try {
    return await work;
  } finally {
    app.set({ pending: app.state.pending.toSpliced(app.state.pending.indexOf(label), 1) });
  }
}

const unitsIn = (request: RawCommand): string[] =>
  'units' in request ? request.units : 'unit' in request && request.unit ? [request.unit] : [];

async function outcomeOf(app: App, request: RawCommand): Promise<Outcome> {
  const label = 'unit' in request && request.unit ? `${request.type} ${request.unit}` : request.type;
  const units = new Set(unitsIn(request));
  // Marks are used up, or the next key would act on units that the person has done with.
  app.set({ marked: new Set([...app.state.marked].filter((id) => !units.has(id))) });
  try {
    return { ...(await whilePending(app, label, app.data.command(request))), taken: true };
  } catch (error) {
    return { status: error instanceof Problem ? error.status : 1, message: messageOf(error), taken: false };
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
