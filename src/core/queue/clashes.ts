import type { InputOf } from '../inputs.ts';
import { panesOf, unitsIn } from '../lookup.ts';
import type { Run, Unit } from '../state.ts';
import type { Step } from '../step.ts';
import { belongsInLine, holdersOf, needsTrying, unitsAhead } from './line.ts';
import { loseRace, someFiles } from './races.ts';

export function keepLine(step: Step): void {
  const { run } = step;
  const { line } = run.queue;
  for (const unit of line.keys())
    if (!belongsInLine(run, run.units.get(unit))) step.emit({ type: 'queue/left', unit });
  for (const { id } of unitsIn(run, (unit) => belongsInLine(run, unit) && !line.has(unit.id)))
    step.emit({ type: 'queue/joined', unit: id });
}

/** A head that conflicts with BASE goes back before anything is spent on it. */
export function clashesTried(step: Step, { unit: id, clashes: found }: InputOf<'clashes-tried'>): void {
  const { run } = step;
  const unit = run.units.get(id);
  if (!unit || !needsTrying(run, unit) || found.sha !== unit.head?.sha || found.onto !== run.baseSha) return;
  const known = run.queue.line.get(id)?.clashes;
  const ahead = new Set(found.units.length > 0 ? unitsAhead(run, id).map((other) => other.id) : []);
  const units = found.units.filter((clash) => ahead.has(clash.unit));
  step.emit({ type: 'queue/clashes-found', unit: id, clashes: { ...found, units } });

  if (found.base.length > 0 && isUnspent(run, unit)) return loseRace(step, unit, found.base);
  if (units.length === 0 || known?.sha === found.sha) return;
  const files = someFiles([...new Set(units.flatMap((clash) => clash.files))]);
  const waits = holdersOf(run, unit).length > 0 ? ', and gives way' : '';
  step.log(id, `clashes with ${someFiles(units.map((clash) => clash.unit))} in ${files}${waits}`);
}

/** A review that has begun is finished, since the next reviewer then has only the repair to read. */
const isUnspent = (run: Run, unit: Unit): boolean =>
  unit.state === 'verifying' ||
  (run.autopilot &&
    unit.rest !== 'closed' &&
    (unit.state === 'built' || unit.state === 'reviewing') &&
    panesOf(unit).length === 0);
