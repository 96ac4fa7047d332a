import { counted, oneLine } from '../text.ts';

type Drawn = { id: string; title: string; after?: string[]; criteria?: unknown[] };

const MOST_NAMED = 6;
const MOST_ID_COLUMNS = 32;

/**
 * A graph as text, a line for each task. The tasks of one wave can be built side by side, once those that they name
 * are merged. The tasks have to be in the order that `orderPlan` gives.
 */
export function graphLines(tasks: Drawn[]): string[] {
  const waves = wavesOf(tasks);
  const numbers = String(waves.length).length;
  const ids = Math.min(MOST_ID_COLUMNS, Math.max(0, ...tasks.map(({ id }) => id.length)));
  return waves.flatMap((wave, index) =>
    wave.map(({ id, title, after = [], criteria = [] }, place) => {
      const number = (place === 0 ? String(index + 1) : '').padStart(numbers);
      const notes = [
        criteria.length > 0 && countCriteria(criteria.length),
        after.length > 0 && `after ${someOf(after)}`,
      ];
      const says = [oneLine(title, 60), ...notes].filter(Boolean).join(' · ');
      return `${number} ${bracket(place, wave.length)} ${oneLine(id, 80).padEnd(ids)}  ${says}`;
    }),
  );
}

/** Each task is in the wave after the last of those that it waits for. */
export function wavesOf<Task extends Pick<Drawn, 'id' | 'after'>>(tasks: Task[]): Task[][] {
  const waveOf = new Map<string, number>();
  const waves: Task[][] = [];
  for (const task of tasks) {
    const wave = (task.after ?? []).reduce((most, id) => Math.max(most, (waveOf.get(id) ?? -1) + 1), 0);
    waveOf.set(task.id, wave);
    waves[wave] ??= [];
    waves[wave].push(task);
  }
  return waves;
}

function bracket(place: number, size: number): string {
  if (size === 1) return '─';
  if (place === 0) return '┬';
  return place === size - 1 ? '└' : '├';
}

export function someOf(ids: string[]): string {
  const shown = ids.slice(0, ids.length > MOST_NAMED ? MOST_NAMED - 1 : MOST_NAMED);
  const more = ids.length > shown.length ? ` and ${counted(ids.length - shown.length, 'other')}` : '';
  return oneLine(shown.join(', ')) + more;
}

export const countCriteria = (count: number): string =>
  count === 1 ? '1 criterion' : `${count || 'no'} criteria`;
