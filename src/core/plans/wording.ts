import { counted, oneLine } from '../text.ts';
import { someOf } from './lines.ts';
import type { Placed } from './place.ts';

/** What an import did, or with `isDry` would do. */
export function describeImport(name: string, placed: Placed, isDry = false): string {
  const { fresh, finished, known, later, retitled, overtaken, missed, delayed, ahead, moved } = placed;
  const left = [
    finished.length > 0 && `${finished.length} finished`,
    known.length > 0 && `${known.length} imported before`,
    later.length > 0 && `${later.length} held back by the plan (${someOf(later)})`,
  ].filter(Boolean);
  const from = `from ${oneLine(name, 200)}`;
  const ids = someOf(fresh.map(({ id }) => id));
  const queued =
    fresh.length === 0
      ? `There is nothing new to queue ${from}.`
      : `${isDry ? 'Would queue' : 'Queued'} ${counted(fresh.length, 'unit')} ${from}: ${ids}.`;
  return [
    queued,
    moved !== undefined && `It is the plan that was imported as ${oneLine(moved, 200)}.`,
    delayed.length > 0 &&
      `${isDry ? 'Would wait' : 'Waiting'} for a new unit too: ${someOf(delayed.map(({ id }) => id))}.`,
    ahead.length > 0 &&
      `After a new task in the plan, but begun or ordered otherwise here, and not waiting for it: ${someOf(ahead)}.`,
    left.length > 0 && `Left out: ${left.join(', ')}.`,
    retitled.length > 0 &&
      `The plan has another title now for ${someOf(retitled)}. To rewrite a unit: panefleet edit ${retitled[0]}`,
    overtaken.length > 0 &&
      `Finished in the plan, and still open here: ${someOf(overtaken)}. To withdraw a unit: panefleet drop ${overtaken[0]}`,
    missed.length > 0 && `New units do not wait for ${someOf(missed)}, which you dropped.`,
  ]
    .filter(Boolean)
    .join('\n');
}
