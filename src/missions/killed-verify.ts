import { endProcesses, isRunning } from '../panes/processes.ts';
import type { Folder } from './folder.ts';
import { removeFreshCheckout } from './fresh.ts';
import type { State } from './state.ts';

/** If a `verify` was killed, ends the commands that outlived it and records it as interrupted. */
export async function afterKilledVerify({ checkout, state }: Folder & { state: State }): Promise<State> {
  const latest = state.verifications.at(-1);
  if (!latest?.running || (await isRunning(latest.running))) return state;
  await endProcesses({ marker: latest.running.marker });
  await removeFreshCheckout(checkout, latest.running.marker);
  return {
    ...state,
    status: state.status === 'VERIFYING' ? 'RUNNING' : state.status,
    verifications: state.verifications.with(-1, { ...latest, running: undefined, interrupted: true }),
  };
}
