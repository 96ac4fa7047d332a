import type { Run } from './state.ts';

/** Works a figure out once for each state of a run, so that asking it for every unit costs no more than asking once. */
export function perState<Figure>(figureOf: (run: Run) => Figure): (run: Run) => Figure {
  const known = new WeakMap<Run, { seq: number; figure: Figure }>();
  return (run) => {
    let last = known.get(run);
    if (last?.seq !== run.seq) {
      last = { seq: run.seq, figure: figureOf(run) };
      known.set(run, last);
    }
    return last.figure;
  };
}
