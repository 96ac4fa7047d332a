import { openRefusals } from '../rules/allowing.ts';
import type { Run } from '../state.ts';
import { isFinished } from '../unit/states.ts';
import { addUsage, UNKNOWN_USAGE } from '../usage.ts';
import { fleetView } from './fleet.ts';
import type { Digest, Surroundings } from './types.ts';

type Span = [from: number, to: number];

/** What has happened since a person last looked. */
export function digest(run: Run, around: Surroundings, since: number, now: number): Digest {
  const units = [...run.units.values()];
  const attempts = [...units, ...run.dropped.values()].flatMap((unit) => unit.attempts);
  const { attention } = fleetView(run, around);
  const spans: Record<string, Span[]> = {
    'waiting for you': attention.flatMap((item): Span[] =>
      item.kind === 'answer' ? [] : [[item.since, now]],
    ),
    'workers that died': attempts.flatMap(({ end, reservedAt, closedAt }): Span[] =>
      end?.kind === 'died' ? [[reservedAt, closedAt ?? now]] : [],
    ),
  };
  for (const { account, since: from, liftedAt } of run.usageLimits) {
    const cause = `the usage limit of ${account}`;
    spans[cause] = [...(spans[cause] ?? []), [from, liftedAt ?? now]];
  }
  return {
    since,
    finished: units
      .filter((unit) => isFinished(unit) && unit.since >= since)
      .sort((a, b) => a.seq - b.seq)
      .map(({ id, task, state }) => ({ unit: id, title: task.title, state })),
    waiting: attention,
    refusals: openRefusals(run),
    lost: Object.entries(spans)
      .map(([cause, each]) => ({ cause, ms: covered(each, since) }))
      .filter(({ ms }) => ms >= 1000)
      .sort((a, b) => b.ms - a.ms),
    usage: attempts
      .flatMap(({ closedAt, usage }) => ((closedAt ?? now) >= since ? usage : []))
      .reduce(addUsage, UNKNOWN_USAGE),
  };
}

/** How much time from `since` on lies in any of the spans. */
function covered(spans: Span[], since: number): number {
  let [total, reached] = [0, since];
  for (const [from, to] of spans.sort((a, b) => a[0] - b[0])) {
    total += Math.max(0, to - Math.max(from, reached));
    reached = Math.max(reached, to);
  }
  return total;
}
