import type { Socket } from 'node:net';
import type { RawCommand } from '../core/commands.ts';
import { failed, Problem } from '../core/problem.ts';
import type { Answers, Query } from '../core/view/queries.ts';
import type { Env } from '../core/words.ts';
import { findRepository } from '../git/repository.ts';
import { type FleetPaths, fleetPaths } from '../storage/paths.ts';
import { tryConnect } from './connect.ts';
import { fromJournal, storedAnswer } from './from-journal.ts';
import { onJsonLines } from './json-lines.ts';
import type { Body, Reply, Response } from './messages.ts';
import { isOutdated, lineFor } from './sender.ts';

/** The fleet of the repository that `cwd` lies in. */
export const findFleet = async (cwd: string): Promise<FleetPaths> => fleetPaths(await findRepository(cwd));

/** Where a command comes from. With no variables in `env`, the fleet keeps those that it has. */
export type Origin = { env: Env; cwd: string };

/**
 * Has the supervisor carry out a command, starting it if need be, and returns once the command has had
 * its effect. Throws a Problem where the command is refused.
 */
export async function command(fleet: FleetPaths, asked: RawCommand, origin?: Origin): Promise<Reply> {
  const { reachSupervisor, installedBuild } = await import('./start.ts');
  const body: Body = {
    type: 'command',

    id: `${process.pid}-${Date.now()}-${process.hrtime.bigint()}`,
    command: asked,
    ...(origin ?? { env: process.env as Env, cwd: process.cwd() }),
    build: installedBuild(),
  };
  for (let tries = 0; tries < 20; tries++) {
    const response = await exchange<Reply>(fleet, await reachSupervisor(fleet), body);
    if (response) return unwrap(response);
  }
  throw failed(`The supervisor keeps ending before it answers.\nIts log: ${fleet.log}`);
}

/** Has a supervisor that runs on from before an upgrade make way, as any command does. This one changes nothing. */
export const handOver = (fleet: FleetPaths): Promise<unknown> =>
  command(fleet, { type: 'trust', look: true });

/** Reads the fleet from the supervisor, or from the journal while none answers. `null` with no run. */
export async function query<Asked extends Query>(
  fleet: FleetPaths,
  asked: Asked,
): Promise<Answers[Asked['type']] | null> {
  type Answer = Answers[Asked['type']] | null;
  const socket = await tryConnect(fleet);
  const response =
    socket && (await exchange<Answer>(fleet, patient(socket), { type: 'query', query: asked }));
  if (response && 'value' in response && isOutdated(response))
    return handOver(fleet).then(() => query(fleet, asked));
  if (response) return unwrap(response);
  return storedAnswer(fleet, asked);
}

/** The screen of a unit's live pane, or the transcript of its last one. */
export async function peek(fleet: FleetPaths, unit: string, colour: boolean): Promise<string> {
  const socket = await tryConnect(fleet);
  const response = socket && (await exchange<string>(fleet, patient(socket), { type: 'peek', unit, colour }));
  if (response) return unwrap(response);
  return fromJournal((stored) => stored.lastTranscript(fleet, unit));
}

/** A reader does not hang on a frozen supervisor. */
const patient = (socket: Socket): Socket => socket.setTimeout(5000, () => socket.destroy());

/** `null` if the connection ends with no answer. */
export function exchange<Value>(
  fleet: FleetPaths,
  socket: Socket,
  body: Body,
): Promise<Response<Value> | null> {
  return new Promise((resolve) => {
    onJsonLines(socket, (response) => {
      resolve(response as Response<Value>);
      socket.destroy();
    });
    socket.on('close', () => resolve(null)).write(lineFor(fleet, body));
  });
}

function unwrap<Value>(response: Response<Value>): Value {
  if ('problem' in response) throw new Problem(response.problem.status, response.problem.message);
  return response.value;
}
