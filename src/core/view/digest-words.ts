import { describeRefusal } from '../allowances.ts';
import { duration, oneLine } from '../text.ts';
import { describeCost } from '../usage.ts';
import type { Digest } from './types.ts';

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
