import { everyFleet, markedFleets } from '../model/fleets.ts';
import { shownUnits } from '../model/selection.ts';
import type { Action, App } from '../model/state.ts';
import { complain } from './notice.ts';

/** Brings the cursor into a repository, and gives that one's app. */
export function turnTo(app: App, key: string): App {
  const other = app.of(key);
  if (key !== app.state.front) other.set({ front: key, pages: [], focus: null });
  return other;
}

export const inFleet =
  (key: string | undefined, action: Action): Action =>
  (app) =>
    action(key === undefined ? app : turnTo(app, key));

export const showFleet = (key: string): Action =>
  inFleet(key, (app) => {
    const { selected, fleet } = app.state;
    app.set({
      selected: selected ?? shownUnits(app.state)[0]?.id ?? null,
      tile: fleet?.panes[0]?.key ?? null,
    });
  });

export function nextFleet(app: App, by: 1 | -1): void | Promise<void> {
  const keys = everyFleet(app.state).map(({ key }) => key);
  const key = keys.at((keys.indexOf(app.state.key) + by) % keys.length);
  return key === undefined || key === app.state.key ? undefined : showFleet(key)(app);
}

/** Takes an action on marked units in each repository that has some. One's dialog is closed before the next one's opens. */
export async function forMarked(app: App, action: Action): Promise<void> {
  const takeIn = async ([key, ...later]: string[]): Promise<void> => {
    if (key === undefined) return;
    const own = turnTo(app, key);
    try {
      await action(own);
    } catch (error) {
      // It is about this repository's units, wherever the key was pressed.
      return complain(own, error);
    }
    if (!own.state.dialog) return takeIn(later);
    // Keys must go on to the dialog meanwhile.
    void own
      .until(({ dialog }) => !dialog, Number.POSITIVE_INFINITY)
      .then(() => takeIn(later))
      .catch((error: unknown) => complain(app.of(app.state.front), error));
  };
  await takeIn(markedFleets(app.state).map(({ key }) => key));
}
