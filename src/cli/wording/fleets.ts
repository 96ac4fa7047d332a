import { oneLine } from '../../core/text.ts';
import { TROUBLE_WORDS } from '../../protocol/trouble.ts';
import type { Sighting } from '../all-fleets.ts';
import { NO_RUN } from '../fleet.ts';
import { fleetText } from './fleet.ts';

/** Each fleet under the path of its repository, which is what `-C` takes. */
export function fleetsText(sightings: Sighting[], now: number, width?: number): string {
  if (sightings.length === 0) return 'No fleets yet.\nTo begin, in a git repository: panefleet do TEXT';
  const parts = sightings.map(({ repository, view, trouble }) =>
    [
      `== ${oneLine(repository)}${trouble ? ` (${TROUBLE_WORDS[trouble.kind]})` : ''}`,
      trouble?.message,
      view ? fleetText(view, now, width, trouble !== null) : !trouble && NO_RUN,
    ]
      .filter(Boolean)
      .join('\n'),
  );
  return [...parts, 'To act on one from anywhere: panefleet -C REPOSITORY COMMAND'].join('\n\n');
}
