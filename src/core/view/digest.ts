import { describeRefusal } from '../allowances.ts';
import { openRefusals } from '../rules/allowing.ts';
import type { Run } from '../state.ts';
import { duration, oneLine } from '../text.ts';
import { isFinished } from '../unit/states.ts';
import { addUsage, describeCost, UNKNOWN_USAGE } from '../usage.ts';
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

/** The digest in words, as headings with their items. The dashboard and `report` say the same. */
export function digestParts({
  finished,
  waiting,
  refusals,
  lost,
  usage,
}: Digest): { heading: string; items: string[] }[] {
  const ends = [...new Set(finished.map(({ state }) => state))].map((state) => {
    const units = finished.filter((each) => each.state === state);
    return {
      heading: `${units.length} ${state}`,
      items: units.map(({ unit, title }) => `${unit}: ${title}`),
    };
  });
  const waits = waiting.map(({ unit, units, text }) =>
    unit ? `${units?.join(', ') ?? unit}: ${text}` : text,
  );
  const refused = refusals.map((each) => `${each.units.join(', ')}: ${oneLine(describeRefusal(each), 300)}`);
  const cost = describeCost(usage);
  return [
    ...(ends.length > 0 ? ends : [{ heading: 'Nothing merged', items: [] }]),
    { heading: waits.length > 0 ? `${waits.length} waiting for you` : 'Nothing waits for you', items: waits },
    ...(refused.length > 0
      ? [{ heading: `${refused.length} refused; to grant one: panefleet allow`, items: refused }]
      : []),
    {
      heading: lost.length > 0 ? 'Time lost' : 'No time lost',
      items: lost.map(({ cause, ms }) => `${duration(ms)}: ${cause}`),
    },
    { heading: cost ? `Cost ${cost}` : 'Cost not known', items: [] },
  ];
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
