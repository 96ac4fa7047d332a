import { oneLine } from '../../core/text.ts';
import { everyFleet } from '../model/fleets.ts';
import { isReading, matcher, prefixOf, readerOf, searchOf, unitById } from '../model/selection.ts';
import type { Action, App } from '../model/state.ts';

import { graphemes } from '../text/line.ts';

import { turnTo } from './fleets.ts';
import { linesInView, setReader, showMatch } from './read.ts';

export const startFinding: Action = (app) => {
  app.set({
    finding: true,
    tab: app.state.tab === 'panes' && !isReading(app.state) ? 'units' : app.state.tab,
  });
  find(app, '');
};

export const typeToFind =
  (text: string): Action =>
  (app) =>
    find(app, searchOf(app.state) + (text === ' ' ? text : oneLine(text, 200)));

export const eraseToFind: Action = (app) => find(app, graphemes(searchOf(app.state)).slice(0, -1).join(''));

export const keepFound: Action = (app) => app.set({ finding: false });

export const cancelFinding: Action = (app) => {
  find(app, '');
  app.set({ finding: false });
};

const find = (app: App, text: string): void => (isReading(app.state) ? search : filter)(app, text);

function search(app: App, text: string): void {
  const { match } = readerOf(app.state);
  const { first, last } = linesInView(app);
  setReader(app, { search: text });
  // In the ledger, the latest match is the one that is wanted.
  const backwards = app.state.pages.length === 0;
  showMatch(app, match ?? (backwards ? last : first), backwards ? -1 : 1);
}

function filter(app: App, text: string): void {
  const { fleet, selected } = app.state;
  const passes = matcher(text, prefixOf(app.state));
  const current = unitById(fleet, selected);
  const unit = current && passes(current) ? current : fleet?.units.find(passes);
  app.set({ filter: text, selected: unit?.id ?? null, focus: null });
  if (unit || !text) return;
  const elsewhere = everyFleet(app.state).find((other) =>
    other.fleet?.units.some(matcher(text, prefixOf(other))),
  );
  if (elsewhere) filter(turnTo(app, elsewhere.key), text);
}
