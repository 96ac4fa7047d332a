import type { Answers, Query } from '../../core/view/queries.ts';
import { type Origin, query } from '../../protocol/client.ts';
import { glanceOrFail } from '../../protocol/glance.ts';
import { lookOn, type Onlooker } from '../../protocol/onlooker.ts';
import { type Subscription, subscribe } from '../../protocol/subscription.ts';
import { unreadable } from '../../protocol/trouble.ts';
import type { FleetPaths } from '../../storage/paths.ts';

/** How the dashboard talks to a fleet's supervisor. */
export type Reach = {
  query<Asked extends Query>(asked: Asked): Promise<Answers[Asked['type']] | null>;
  subscribe(listener: Onlooker): Subscription & { tick?(): void };
  origin?: Origin;
};

const PATIENCE_MS = 2000;

/** For the repository that the dashboard was opened in. */
export const asOwn = (fleet: FleetPaths): Reach => ({
  query: (asked) => query(fleet, asked),
  subscribe: (listener) =>
    subscribe(fleet, { ...listener, problem: (message) => listener.trouble(unreadable(message)) }),
});

/** For one of all. The variables of this terminal may be another project's, so the fleet keeps its own. */
export const asOneOfAll = (fleet: FleetPaths, isSilent: () => boolean): Reach => ({
  query: (asked) => glanceOrFail(fleet, asked, isSilent() ? 1 : PATIENCE_MS),
  subscribe: (listener) => lookOn(fleet, listener),
  origin: { env: {}, cwd: fleet.home },
});
