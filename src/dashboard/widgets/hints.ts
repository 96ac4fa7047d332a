import { type Binding, scopeOf } from '../keys/binding.ts';
import { bindingsFor } from '../keys/table.ts';
import { searchOf } from '../model/selection.ts';
import { CARET, gap, joined, type Line, span, spread, widthOf } from '../text/line.ts';
import { keyHint } from './marks.ts';
import type { Widget } from './widget.ts';

/** The keys that are of use just now, as many as fit. Help and quit always do. */
export const hints: Widget = (state, { width }) => {
  const useful = bindingsFor(state).filter(
    ({ hint, when, rank }) =>
      hint && (!when || when(state)) && (rank === 'always' || state.fleets?.length !== 0),
  );
  // The keys that only this view has are the ones that nobody knows from elsewhere.
  if (scopeOf(state) === 'diff') useful.sort((a, b) => Number(b.in.length === 1) - Number(a.in.length === 1));
  const hintFor = ({ keys, hint = '' }: Binding): Line =>
    keyHint(
      keys[0],
      typeof hint === 'string' ? hint : hint(state),
      keys.join('').length === 2 ? keys.join(' ') : keys[0],
    );
  const always = joined(useful.filter(({ rank }) => rank === 'always').map(hintFor), gap(2));
  const typing = state.finding ? [span(`/${searchOf(state)}`, 'bold'), span(' ', CARET), gap(2)] : [];
  const line = [gap(1), ...typing];
  for (const rank of ['first', undefined, 'last']) {
    for (const hint of useful.filter((binding) => binding.rank === rank).map(hintFor)) {
      if (widthOf([...line, ...hint, ...always]) + 3 <= width) line.push(...hint, gap(2));
    }
  }
  return { rows: [spread(line.length > 1 ? line.slice(0, -1) : line, always, width - 1)] };
};
