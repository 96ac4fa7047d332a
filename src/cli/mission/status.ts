import { badInput } from '../../core/problem.ts';
import { checkoutRoot } from '../../git/history.ts';
import { allStandings } from '../../missions/status.ts';
import { type JsonOption, show } from '../output.ts';
import { trueStanding, withFleet } from './in-fleet.ts';
import { listWording, standingWording } from './wording.ts';

/** Apart from the actions, so that it loads nothing that runs checks. */
export async function status(id: string | undefined, options: JsonOption): Promise<void> {
  const checkout = await checkoutRoot(process.cwd());
  if (id === undefined)
    return show(options, { missions: await withFleet(allStandings(checkout)) }, ({ missions }) =>
      listWording(missions),
    );
  const one = await trueStanding(checkout, id);
  show(options, one, standingWording);
  if (one.problems.length > 0) throw badInput(one.problems.join('\n'));
}
