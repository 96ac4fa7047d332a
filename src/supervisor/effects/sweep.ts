import { readdirSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { removeThrowaway, throwawaysIn } from '../../git/throwaway.ts';
import { endProcesses } from '../../panes/processes.ts';
import { checkMarker, throwawayOf, throwaways } from '../../storage/places.ts';
import type { Context } from '../context.ts';
import { logTrouble } from '../log.ts';

/** Clears away what an earlier supervisor left behind: its checks, their checkouts, and programs that nothing runs. */
export async function sweep({ paths, store }: Context): Promise<void> {
  const orphans = throwawaysIn(throwaways(paths)).filter((name) => !store.run.live.has(name));
  const clear = async (name: string) => {
    await endProcesses({ marker: checkMarker(paths, name) });
    await removeThrowaway(paths, throwawayOf(paths, name));
  };
  if (store.run.live.size === 0) {
    const unused = readdirSync(paths.programs).filter((build) => build !== basename(import.meta.dirname));
    for (const build of unused) rmSync(join(paths.programs, build), { recursive: true, force: true });
  }
  await Promise.all(
    orphans.map((name) => clear(name).catch((error) => logTrouble(`clearing ${name}`, error))),
  );
}
