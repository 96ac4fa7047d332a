import { oneLine, shellQuote } from '../../core/text.ts';
import { TROUBLE_WORDS } from '../../protocol/trouble.ts';
import type { Sighting } from '../all-fleets.ts';
import { NO_RUN } from '../fleet.ts';
import { fleetText } from './fleet.ts';

/** Each fleet under the path of its repository. */
export function fleetsText(sightings: Sighting[], now: number, width?: number): string {
  if (sightings.length === 0) return 'No fleets yet.\nTo begin, in a git repository: panefleet do TEXT';
  const parts = sightings.map(({ repository, view, trouble }) =>
    [
      `== ${oneLine(repository)}${trouble ? ` (${TROUBLE_WORDS[trouble.kind]})` : ''}`,
      trouble?.message,
      view
        ? fleetText(view, now, width, { program: programFor(repository), hasTrouble: trouble !== null })
        : !trouble && NO_RUN,
    ]
      .filter(Boolean)
      .join('\n'),
  );
  return parts.join('\n\n');
}

/** A command that is copied must not reach a unit of the same id in the repository that it is typed in. */
const programFor = (repository: string): string =>
  `panefleet -C ${/^[\w/.-]+$/.test(repository) ? repository : shellQuote(repository)}`;
