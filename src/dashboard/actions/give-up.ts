import { refused } from '../../core/problem.ts';
import type { UnitView } from '../../core/view/types.ts';
import { currentItems, panesOf, targets } from '../model/selection.ts';
import type { Action, State } from '../model/state.ts';
import { prose } from '../text/wrap.ts';
import { named } from './chosen.ts';
import { send } from './command.ts';
import { confirm } from './dialog.ts';

const CONSEQUENCE =
  'Its workers there can never land anything. The work goes on elsewhere from its last fetched commit, and what turns up later is saved under refs/panefleet/salvage/.';

/** On a host's item in the inbox, all that the host has; anywhere else, the chosen units. */
export const giveUp: Action = (app) => {
  const { state } = app;
  const host = currentItems(state).find(
    ({ key, kind }) => key === state.focus && kind === 'unreachable',
  )?.host;
  if (host && state.marked.size === 0)
    return confirm(app, `Give up all that is on ${host}?`, prose(CONSEQUENCE), () =>
      send(app, { type: 'give-up', host }),
    );
  const units = outOfReach(state);
  if (units.length === 0) throw refused('Nothing here is out of reach.');
  return confirm(app, `Give up what is out of reach of ${named(units)}?`, prose(CONSEQUENCE), () =>
    send(app, ...units.map(({ id }) => ({ type: 'give-up' as const, unit: id }))),
  );
};

export const outOfReach = (state: State): UnitView[] =>
  state.fleet?.hosts ? targets(state).filter((unit) => isOutOfReach(state, unit)) : [];

const isOutOfReach = (state: State, { id, host, mergeCommit }: UnitView): boolean =>
  panesOf(state, id).some(({ activity }) => activity === 'unreachable' || activity === 'pending') ||
  (!mergeCommit && Boolean(state.fleet?.hosts?.some((each) => each.name === host && each.state !== 'up')));
