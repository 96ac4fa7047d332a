import { unhandled } from '../../core/problem.ts';
import { pickChoice } from '../actions/dialog.ts';
import { typeToFind } from '../actions/find.ts';
import { forMarked, inFleet, showFleet } from '../actions/fleets.ts';
import { goToField, typeInForm } from '../actions/form.ts';
import { focusOn, select, selectCheck, selectTile, showTab } from '../actions/move.ts';
import { openFile } from '../actions/pages.ts';
import { clickInDiff } from '../diff/cursor.ts';
import { markedFleets } from '../model/fleets.ts';
import type { Action, State } from '../model/state.ts';
import type { Target } from '../model/target.ts';
import type { Input } from '../terminal/input.ts';
import { type Line, slice } from '../text/line.ts';
import { type Scope, scopeOf } from './binding.ts';
import { bindingsFor } from './table.ts';

/** What an input does, given the state and the screen that it met. */
export function actionFor(input: Input, state: State, screen: Line[]): Action | undefined {
  switch (input.kind) {
    case 'key': {
      const text = input.key === 'Space' ? ' ' : input.key;
      return bound(state, input.key) ?? ([...text].length === 1 ? typed(state, text) : undefined);
    }
    case 'paste':
      return typed(state, input.text);
    case 'click':
      return clicked(state, slice(screen[input.y] ?? [], input.x, input.x + 1)[0]?.click);
    case 'wheel':
      return wheel(state, input.by);
    case 'background':
      return undefined;
    default:
      return unhandled(input);
  }
}

/** The views in which marks count. */
const MARKING: Scope[] = ['units', 'panes', 'timeline', 'queue'];

function bound(state: State, key: string): Action | undefined {
  const binding = bindingsFor(state).find(({ keys }) => keys.includes(key));
  if (!binding) return undefined;
  const action: Action = (app) => binding.run(app, binding.keys.indexOf(key) % 2 === 0 ? 1 : -1, key);
  const isForMarked = state.fleets && binding.onMarked && MARKING.includes(scopeOf(state));
  return isForMarked && markedFleets(state).length > 0 ? (app) => forMarked(app, action) : action;
}

/** Outside a field, pasted text is dropped: as keys it could do anything. */
function typed(state: State, text: string): Action | undefined {
  const scope = scopeOf(state);
  return scope === 'form' ? typeInForm(text) : scope === 'finding' ? typeToFind(text) : undefined;
}

const TEXTS: Scope[] = ['ledger', 'detail', 'diff', 'text', 'graph', 'proposal', 'help', 'message'];

/** The wheel is the arrow keys: one row of a list, or three of a text. */
function wheel(state: State, by: 1 | -1): Action {
  const arrow = bound(state, by > 0 ? '↓' : '↑');
  const rows = TEXTS.includes(scopeOf(state)) ? 3 : 1;
  return (app) => {
    for (let row = 0; row < rows; row++) void arrow?.(app);
  };
}

function clicked(state: State, target: Target | undefined): Action | undefined {
  if (!target) return undefined;
  switch (target.kind) {
    case 'key':
      return bound(state, target.key);
    case 'tab':
      return showTab(target.tab);
    case 'unit':
      return inFleet(target.fleet, select(target.id));
    case 'fleet':
      return showFleet(target.fleet);
    case 'check':
      return selectCheck(target.key);
    case 'item':
      return inFleet(target.fleet, focusOn(target));
    case 'tile':
      return inFleet(target.fleet, selectTile(target));
    case 'file':
      return openFile(target);
    case 'choice':
      return pickChoice(target.index);
    case 'field':
      return goToField(target.index);
    case 'diff':
      return clickInDiff(target);
    default:
      return unhandled(target);
  }
}
