import { failed, type Problem } from '../core/problem.ts';
import { serially } from '../core/serially.ts';
import { currentRun } from '../storage/files.ts';
import { type ActiveRun, activateRun } from './active-run.ts';
import type { Init } from './commands/base.ts';
import { planRun, requireAtRest } from './commands/init.ts';
import type { Services } from './context.ts';

export type CurrentRun = ReturnType<typeof holdCurrentRun>;

type Listener = { onOpen(): void; onChange(): void };

/** Holds the repository's one current run. Opening, replacing and closing it happen one at a time. */
export function holdCurrentRun(services: Services, { onOpen, onChange }: Listener) {
  let active: ActiveRun | null = null;
  const change = <Result>(act: () => Promise<Result>) => serially('current run', act);

  async function open(): Promise<ActiveRun | null> {
    const id = active ? null : currentRun(services.paths);
    return id ? takeUp(id) : active;
  }

  async function takeUp(id: string): Promise<ActiveRun> {
    active = await activateRun(services, id, onChange);
    onOpen();
    return active;
  }

  async function close(why?: Problem): Promise<void> {
    await active?.close(why);
    active = null;
  }

  async function start(init: Init, cause?: string): Promise<ActiveRun> {
    const old = await open();
    if (old && cause && old.store.hasDone(cause)) return old;
    requireAtRest(old?.store.run ?? null);
    const id = (await planRun(services, init, old?.store.run ?? null))(cause);
    await close(
      failed(
        `Run ${id} was started before this was done, and has taken over the unfinished units.\nSee: panefleet status`,
      ),
    );
    return takeUp(id);
  }

  return {
    now: (): ActiveRun | null => active,
    /** The run once any change under way is over. */
    settled: (): Promise<ActiveRun | null> => change(async () => active),
    open: () => change(open),
    start: (init: Init, cause: string) => change(() => start(init, cause)),
    /** The run, or a new one with defaults if there is none. */
    ensure: (init: Init) => change(async () => (await open()) ?? start(init)),
    close: () => change(() => close()),
  };
}
