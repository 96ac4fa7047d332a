import { loadBundle, WARM_MS } from '../files/bundles/load.ts';

const DEFAULT_GROWTH = 2;

let growth = DEFAULT_GROWTH;
let timer: NodeJS.Timeout | undefined;

/**
 * Each frame leaves short-lived garbage, for which V8 would come to keep 32 MB. V8 takes compiled code only under
 * the flags that it was saved with, Node's own too, so this waits until the start is over and its code is saved.
 */
export function keepHeapSmall(): void {
  clearTimeout(timer);
  timer = setTimeout(growBy, WARM_MS + 100, 1).unref();
}

/** Loads a bundle under the flags of a start, so that one code cache serves whenever it is first needed. */
export function loadLate<Exports>(file: string): Exports {
  growBy(DEFAULT_GROWTH);
  keepHeapSmall();
  return loadBundle(file);
}

function growBy(factor: number): void {
  if (factor !== growth)
    process.getBuiltinModule('node:v8').setFlagsFromString(`--semi-space-growth-factor=${factor}`);
  growth = factor;
}
