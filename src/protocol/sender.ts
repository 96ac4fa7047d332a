import { userInfo } from 'node:os';
import type { FleetPaths } from '../storage/paths.ts';

/** A supervisor takes messages of this version and later ones, whose envelope only ever gains fields. */
export const PROTOCOL_VERSION = 1;

/** The views of an earlier supervisor have another shape. That of 0.1.0 names no version. */
export const isOutdated = ({ protocol = 0 }: { protocol?: number }): boolean => protocol < PROTOCOL_VERSION;

/** Asks for a sign of life on an open connection, and comes back as it is. */
export const PING = { type: 'ping' } as const;

export const ACTOR_KINDS = ['person', 'coordinator', 'worker'] as const;
type Actor = { kind: (typeof ACTOR_KINDS)[number]; name: string };

/** Who speaks, as far as an environment shows. */
export function actorIn(env: NodeJS.ProcessEnv, { state }: Pick<FleetPaths, 'state'>): Actor {
  if (env.PANEFLEET?.startsWith(`${state}/`)) return { kind: 'worker', name: env.PANEFLEET_UNIT ?? '' };
  if (env.PANEFLEET_COORDINATOR) return { kind: 'coordinator', name: env.PANEFLEET_COORDINATOR };
  return { kind: 'person', name: env.USER ?? env.LOGNAME ?? userInfo().username };
}

/** The line that carries a message. */
export const lineFor = <Body extends object>(fleet: Pick<FleetPaths, 'state'>, body: Body): string =>
  `${JSON.stringify({ protocol: PROTOCOL_VERSION, actor: actorIn(process.env, fleet), ...body })}\n`;
