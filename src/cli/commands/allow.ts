import type { Command } from 'commander';
import { describeRefusal } from '../../core/allowances.ts';
import { badInput } from '../../core/problem.ts';
import { oneLine } from '../../core/text.ts';
import type { RefusalView } from '../../core/view/types.ts';
import { command } from '../../protocol/client.ts';
import { defineReporting } from '../define.ts';
import { currentFleet, queryRun } from '../fleet.ts';
import type { JsonOption } from '../output.ts';
import { show } from '../output.ts';
import { showReply } from '../send-command.ts';
import { once, texts } from '../values.ts';

export function registerAllow(program: Command): void {
  defineReporting(
    program,
    'allow',
    'Lists what agents were refused, or grants it: for the repository, in panefleet.json, or for one unit. The units concerned go on in their own conversations.',
    ['allow', 'allow api.example.com', 'allow 2 3 --unit retry'],
  )
    .summary('Lists what agents were refused, or grants it.')
    .argument('[what...]', 'names, or numbers in the list', texts)
    .option('--unit <unit>', 'only for this unit', once)
    .action(allow);
}

async function allow(wanted: string[], options: JsonOption & { unit?: string }): Promise<void> {
  const fleet = await currentFleet();
  const { refusals } = await queryRun(fleet, { type: 'digest', since: 0 });
  if (wanted.length === 0) return show(options, { refusals }, () => listed(refusals));
  const chosen = [...new Set(wanted.map((each) => findIn(refusals, each)))].map(({ what, name }) => ({
    what,
    name,
  }));
  showReply(await command(fleet, { type: 'allow', refusals: chosen, unit: options.unit }), options);
}

function findIn(refusals: RefusalView[], wanted: string): RefusalView {
  const [refusal, other] = refusals.filter(
    ({ name }, place) => name === wanted || String(place + 1) === wanted,
  );
  if (refusal && !other) return refusal;
  throw badInput(
    `${refusal ? 'More than one refusal is' : 'No refusal is'} "${oneLine(wanted, 200)}".\n${listed(refusals)}`,
  );
}

const listed = (refusals: RefusalView[]): string =>
  refusals.length === 0
    ? 'Nothing that was refused waits.'
    : [
        ...refusals.map(
          (each, place) =>
            `${place + 1}  ${oneLine(describeRefusal(each), 4000)}  (${each.units.join(', ')})`,
        ),
        'To grant one: panefleet allow NUMBER, with --unit ID for one unit alone',
      ].join('\n');
