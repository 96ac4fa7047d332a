import { spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { isatty } from 'node:tty';
import { failed, Problem, refused } from '../core/problem.ts';
import type { Env } from '../core/words.ts';
import { cliEnv, clusterOf } from '../hosts/nomad/api.ts';
import type { Argv } from '../hosts/reach.ts';
import type { Errand, Visit, Way } from '../hosts/visits/visit.ts';
import { exchange } from '../protocol/client.ts';
import { reachSupervisor } from '../protocol/start.ts';
import type { Wish } from '../protocol/visits.ts';
import type { FleetPaths } from '../storage/paths.ts';
import type { Escorted } from './escort.ts';
import { ignoringInterrupts } from './interrupts.ts';

/** Asks about a unit on a host. Only a supervisor has a link, so one is started if need be. */
export async function askOfHost<Value>(fleet: FleetPaths, unit: string, wish: Wish): Promise<Value> {
  const response = await exchange<Value>(fleet, await reachSupervisor(fleet), { type: 'visit', unit, wish });
  if (!response) throw failed('The supervisor ended before it answered.\nTry again.');
  if ('problem' in response) throw new Problem(response.problem.status, response.problem.message);
  return response.value;
}

/** Where a unit's checkout is on its host. */
export const placeOnHost = (fleet: FleetPaths, unit: string): Promise<Way> =>
  askOfHost(fleet, unit, { type: 'way', visit: visitFor({ for: 'shell', command: [], remark: '' }) });

/** What to run here for an errand on a unit's host. It writes to the descriptor `complaints` why it was cut off. */
export async function programOnHost(fleet: FleetPaths, unit: string, errand: Errand, complaints = 2) {
  const visit = visitFor(errand);
  const { host, argv, cluster } = await askOfHost<Way>(fleet, unit, { type: 'way', visit });
  const env = process.env as Env;
  if (cluster && cluster !== clusterOf(env))
    throw refused(
      `${host} is reached by Nomad at ${cluster}, and the NOMAD_ variables here lead to ${clusterOf(env)}.\nSet them as where the run was started.`,
    );
  const escorted: Escorted = {
    fleet: { socket: fleet.socket, state: fleet.state },
    unit,
    argv,
    id: visit.id,
    marker: errand.for === 'pane' ? errand.marker : undefined,
    hasTerminal: visit.terminal !== null,
    complaints,
  };
  const escort: Argv = [process.execPath, join(import.meta.dirname, 'escort.cjs'), JSON.stringify(escorted)];
  return { argv: escort, env: cluster ? cliEnv(env) : env };
}

/** Gives the terminal to a program on a unit's host, and returns its exit status. Throws if it is cut off. */
export async function runOnHost(fleet: FleetPaths, unit: string, errand: Errand): Promise<number> {
  const { argv, env } = await programOnHost(fleet, unit, errand, 3);
  const { status, error, output } = await ignoringInterrupts(() =>
    spawnSync(argv[0], argv.slice(1), { env, stdio: [0, 1, 2, 'pipe'] }),
  );
  const complaint = error?.message ?? String(output[3]).trim();
  if (complaint) throw failed(complaint);
  return status ?? 1;
}

/** A terminal there has one stream for all, and changes line ends, so a program whose output is kept gets none. */
function visitFor(errand: Errand): Visit {
  // A person's own tmux makes of true colour what their terminal can show.
  const { TERM = 'xterm-256color', TMUX, COLORTERM = TMUX ? 'truecolor' : '' } = process.env;
  const hasTerminal = errand.for === 'pane' || [0, 1, 2].every(isatty);
  return { id: randomBytes(8).toString('hex'), errand, terminal: hasTerminal ? { TERM, COLORTERM } : null };
}
