import { perState } from '../per-state.ts';
import type { Run } from '../state.ts';
import { hostOf } from './names.ts';

/** `panes` counts the attempts that were given up too, since they may still run there. */
export type Load = { panes: number; pending: number };

const IDLE: Load = { panes: 0, pending: 0 };

export const loadOn = (run: Run, host: string): Load => loads(run).get(host) ?? IDLE;

const loads = perState(({ live, hosts }) => {
  const byHost = new Map<string, Load>();
  function count(host: string, isPending: boolean): void {
    const load = byHost.get(host) ?? { ...IDLE };
    load.panes++;
    load.pending += Number(isPending);
    byHost.set(host, load);
  }
  for (const attempt of live.values()) count(hostOf(attempt), attempt.link?.state === 'pending');
  for (const { host, attempt } of hosts.leftovers.values()) if (attempt) count(host, false);
  return byHost;
});
