import { modeOf } from '../core/delivery/modes.ts';
import { serially } from '../core/serially.ts';
import type { UnitView } from '../core/view/types.ts';
import { effect } from './effect.ts';
import { listOf } from './model/fleets.ts';
import type { App, State } from './model/state.ts';

/** Git is left alone until the frame is out. */
const REST_MS = 120;

/** Reads from git what the fleet's view lacks: the size of each head in the list, and how far main has moved. */
export function measure(app: App): { catchUp(listed: boolean): void; close(): void } {
  let reading = false;
  let closed = false;

  /** One head at a time, so that a key never waits for more than one git to start. */
  async function readSizes(): Promise<void> {
    if (reading) return;
    reading = true;
    while (!closed) {
      const { fleet } = app.state;
      const unit = nextUnmeasured(app.of(app.state.front).state, app.state.key);
      const head = unit?.headSha;
      if (!fleet || !head) break;
      const size = await serially('sizes', () => app.data.size(unit, head, fleet.run)).catch(() => null);
      app.set({ sizes: new Map(app.state.sizes).set(head, size) });
    }
    reading = false;
  }

  // A busy fleet sends view after view, so a wait that has begun is not begun again.
  let rest: NodeJS.Timeout | undefined;
  const sizes = effect((listed: boolean, ..._list: unknown[]): undefined => {
    if (!listed) return;
    rest ??= setTimeout(() => {
      rest = undefined;
      void readSizes();
    }, REST_MS);
  });

  const lead = effect((branch: string | undefined, base: string | undefined) => {
    if (!branch || !base) return undefined;
    let stop: (() => void) | undefined;
    const tell = (ahead: number): unknown => ahead !== app.state.ahead && app.set({ ahead });
    const timer = setTimeout(() => {
      stop = app.data.watchLead(branch, base, tell);
    }, REST_MS);
    return () => {
      clearTimeout(timer);
      stop?.();
    };
  });

  return {
    catchUp(listed) {
      const { fleet, filter, size, key, front } = app.state;
      const { selected } = app.of(front).state;
      const own = fleet && key === front && modeOf(fleet.run).ownsBase ? fleet.run : undefined;
      sizes.keep(listed, fleet?.units, front, selected, filter, size);
      lead.keep(own?.target ?? undefined, own?.baseSha);
    },
    close() {
      closed = true;
      clearTimeout(rest);
      lead.end();
    },
  };
}

/** Of a repository's heads that can be on screen and have no size yet, the one nearest to the cursor. */
function nextUnmeasured(front: State, key: string): UnitView | undefined {
  const { cursor, rows } = listOf(front);
  const at = Math.max(0, cursor);
  const [above, below] = [rows(at - front.size.height, at).reverse(), rows(at, at + front.size.height)];
  for (let away = 0; away < front.size.height; away++) {
    const found = [below[away], above[away]].find(
      (row) => row?.state.key === key && row.unit?.headSha && !row.state.sizes.has(row.unit.headSha),
    );
    if (found) return found.unit;
  }
  return undefined;
}
