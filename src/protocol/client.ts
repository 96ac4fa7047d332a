import { connect, type Socket } from 'node:net';
import type { RawCommand } from '../core/commands.ts';
import { failed, Problem, refused } from '../core/problem.ts';
import type { Env } from '../core/words.ts';
import { findRepository } from '../git/repository.ts';
import { type FleetPaths, fleetPaths } from '../storage/paths.ts';
import { onJsonLines } from './json-lines.ts';
import type { Answers, Query, Reply, Request, Response } from './messages.ts';

/** The fleet of the repository that `cwd` lies in. */
export const findFleet = async (cwd: string): Promise<FleetPaths> => fleetPaths(await findRepository(cwd));

/**
 * Has the supervisor carry out a command, starting it if need be, and returns once the command has had
 * its effect. Throws a Problem where the command is refused.
 */
export async function command(fleet: FleetPaths, asked: RawCommand): Promise<Reply> {
  if (process.env.PANEFLEET?.startsWith(`${fleet.state}/`)) {
    throw refused(
      `${asked.type} is a person's decision, and this is one of the fleet's own panes.\nTo ask for it: "$PANEFLEET" ask QUESTION`,
    );
  }
  const { reachSupervisor, installedBuild } = await import('./start.ts');
  const request: Request = {
    type: 'command',
    // The supervisor journals this id, so a command that is sent again after a crash is done once.
    id: `${process.pid}-${Date.now()}-${process.hrtime.bigint()}`,
    command: asked,
    env: process.env as Env,
    cwd: process.cwd(),
    build: installedBuild(),
  };
  for (let tries = 0; tries < 20; tries++) {
    const response = await exchange<Reply>(await reachSupervisor(fleet), request);
    if (response) return unwrap(response);
  }
  throw failed(`The supervisor keeps ending before it answers.\nIts log: ${fleet.log}`);
}

/** Reads the fleet from the supervisor, or from the journal while none answers. `null` with no run. */
export async function query<Asked extends Query>(
  fleet: FleetPaths,
  asked: Asked,
): Promise<Answers[Asked['type']] | null> {
  type Answer = Answers[Asked['type']] | null;
  const socket = await tryConnect(fleet);
  const response = socket && (await exchange<Answer>(patient(socket), { type: 'query', query: asked }));
  if (response) return unwrap(response);
  const { answerFromJournal } = await import('../storage/queries.ts');
  return answerFromJournal(fleet, asked) as Answer;
}

/** The screen of a unit's live pane, or the transcript of its last one. */
export async function peek(fleet: FleetPaths, unit: string, colour: boolean): Promise<string> {
  const socket = await tryConnect(fleet);
  const response = socket && (await exchange<string>(patient(socket), { type: 'peek', unit, colour }));
  if (response) return unwrap(response);
  const { lastTranscript } = await import('../storage/queries.ts');
  return lastTranscript(fleet, unit);
}

/** A connection to the supervisor, or `null` if none is listening. */
export function tryConnect(fleet: FleetPaths): Promise<Socket | null> {
  return new Promise((resolve) => {
    const socket = connect(fleet.socket, () => resolve(socket)).on('error', () => resolve(null));
  });
}

/** A reader does not hang on a frozen supervisor. */
const patient = (socket: Socket): Socket => socket.setTimeout(5000, () => socket.destroy());

/** `null` if the connection ends with no answer. */
function exchange<Value>(socket: Socket, request: Request): Promise<Response<Value> | null> {
  return new Promise((resolve) => {
    onJsonLines(socket, (response) => {
      resolve(response as Response<Value>);
      socket.destroy();
    });
    socket.on('close', () => resolve(null)).write(`${JSON.stringify(request)}\n`);
  });
}

function unwrap<Value>(response: Response<Value>): Value {
  if ('problem' in response) throw new Problem(response.problem.status, response.problem.message);
  return response.value;
}
