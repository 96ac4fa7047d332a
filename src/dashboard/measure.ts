import { modeOf } from '../core/delivery/modes.ts';
import type { UnitView } from '../core/view/types.ts';
import { effect } from './effect.ts';
import { shownUnits } from './model/selection.ts';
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
      const unit = nextUnmeasured(app.state);
      if (!fleet || !unit?.headSha) break;
      const size = await app.data.size(unit, unit.headSha, fleet.run).catch(() => null);
      app.set({ sizes: new Map(app.state.sizes).set(unit.headSha, size) });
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
      const { fleet, selected, filter, size } = app.state;
      const own = fleet && modeOf(fleet.run).ownsBase ? fleet.run : undefined;
      sizes.keep(listed, fleet?.units, selected, filter, size);
      lead.keep(own?.target ?? undefined, own?.baseSha);
    },
    close() {
      closed = true;
      clearTimeout(rest);
      lead.end();
    },
  };
}

/** Of the heads that can be on screen and have no size yet, the one nearest to the cursor. */
function nextUnmeasured(state: State): UnitView | undefined {
  const units = shownUnits(state);
  const cursor = Math.max(
    0,
    units.findIndex(({ id }) => id === state.selected),
  );
  for (let away = 0; away < state.size.height; away++) {
    const unit = [units[cursor + away], units[cursor - away]].find(
      (each) => each?.headSha && !state.sizes.has(each.headSha),
    );
    if (unit) return unit;
  }
  return undefined;
}
