import { modeOf } from '../core/delivery/modes.ts';
import { messageOf } from '../core/problem.ts';
import { whyMergesWait } from '../core/queue/order.ts';
import { resolverOf, targetOf } from '../core/queue/transfers.ts';
import { upstreamOf } from '../git/upstream.ts';
import { incoming } from './commands/incoming.ts';
import { bringIn } from './commands/transfers.ts';
import type { Context } from './context.ts';

const EVERY_MS = 60_000;
/** Each merge is a reason to look, but a burst of them is one. */
const LEAST_GAP_MS = 3000;

/** Returns what to call at each tick, so that autopilot keeps BASE up with its branch and that branch's remote. */
export function autoSync(context: Context): () => void {
  const { paths, settings, store } = context;
  let last = { at: -EVERY_MS, baseSha: '' };
  let busy = false;
  /** Heads that did not land are not tried again, and a fault is said once. */
  let failed = '';
  let fault = '';

  function branchToFollow(): string | null {
    const { run } = store;
    const isOn = run.autopilot && settings.hasConfig() && settings.config().autoSync && modeOf(run).ownsBase;
    // With every unit at its end, nobody needs a builder's resolution before a person is back.
    if (!isOn || run.outcome || settings.untrusted().length > 0) return null;
    return run.sync || run.promotion || whyMergesWait(run) || resolverOf(run) ? null : targetOf(run);
  }

  async function look(branch: string): Promise<void> {
    const heads = await incoming(context, branch, (await upstreamOf(paths.root, branch)) !== null);
    fault = '';
    const key = heads.map(({ sha }) => sha).join();
    if (!key || key === failed || !branchToFollow()) return;
    if ((await bringIn(context, heads, 'autopilot')).status === 1) failed = key;
  }

  return () => {
    const { baseSha } = store.run;
    if (busy || performance.now() - last.at < (baseSha === last.baseSha ? EVERY_MS : LEAST_GAP_MS)) return;
    const branch = branchToFollow();
    if (!branch) return;
    busy = true;
    look(branch)
      .catch((error) => {
        const text = `autoSync could not follow ${branch}, and tries again: ${messageOf(error)}`;
        if (text !== fault) store.insist({ type: 'noted', unit: null, text });
        fault = text;
      })
      .finally(() => {
        last = { at: performance.now(), baseSha };
        busy = false;
      });
  };
}
