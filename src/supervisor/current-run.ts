import { inTurn } from '../core/turns.ts';
import { type Campaign, openCampaign } from './campaign.ts';
import type { Host } from './context.ts';
import { currentRun } from './files.ts';
import { type Init, planRun, requireAtRest } from './orders/init.ts';

export type CurrentRun = ReturnType<typeof holdCurrentRun>;

type Listener = { onOpen(): void; onChange(): void };

/** Holds the repository's one current run. Opening, replacing and closing it happen one at a time. */
export function holdCurrentRun(host: Host, { onOpen, onChange }: Listener) {
  let campaign: Campaign | null = null;
  const change = <Result>(act: () => Promise<Result>) => inTurn('current run', act);

  async function open(): Promise<Campaign | null> {
    const id = campaign ? null : currentRun(host.paths);
    return id ? takeUp(id) : campaign;
  }

  async function takeUp(id: string): Promise<Campaign> {
    campaign = await openCampaign(host, id, onChange);
    onOpen();
    return campaign;
  }

  async function close(): Promise<void> {
    await campaign?.close();
    campaign = null;
  }

  async function start(init: Init, request?: string): Promise<Campaign> {
    const old = await open();
    if (old && request && old.store.hasDone(request)) return old;
    requireAtRest(old?.store.run ?? null);
    const id = (await planRun(host, init, old?.store.run ?? null))(request);
    await close();
    return takeUp(id);
  }

  return {
    now: (): Campaign | null => campaign,
    /** The run once any change under way is over. */
    settled: (): Promise<Campaign | null> => change(async () => campaign),
    open: () => change(open),
    start: (init: Init, request: string) => change(() => start(init, request)),
    /** The run, or a new one with defaults if there is none. */
    ensure: (cwd: string) => change(async () => (await open()) ?? start({ cwd })),
    close: () => change(close),
  };
}
