import { WARM_MS } from '../files/bundles/load.ts';

/**
 * Each frame leaves short-lived garbage, for which V8 would come to keep 32 MB. V8 takes compiled code only under
 * the flags that it was saved with, Node's own too, so this waits until the start is over and its code is saved.
 */
export function keepHeapSmall(): void {
  const limit = (): void =>
    process.getBuiltinModule('node:v8').setFlagsFromString('--semi-space-growth-factor=1');
  setTimeout(limit, WARM_MS + 100).unref();
}
