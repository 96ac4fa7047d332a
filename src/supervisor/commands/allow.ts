import { addToList } from '../../config/write.ts';
import { describeRefusal, isSameRefusal, listFor } from '../../core/allowances.ts';
import type { CommandOf } from '../../core/commands.ts';
import { configSchema } from '../../core/config.ts';
import { badInput, refused } from '../../core/problem.ts';
import type { Refusal } from '../../core/reports.ts';
import { openRefusals } from '../../core/rules/allowing.ts';
import { describeIssues } from '../../core/schema.ts';
import { oneLine } from '../../core/text.ts';
import type { ActiveRun } from '../active-run.ts';
import type { Asker, Said } from './asker.ts';
import { done } from './asker.ts';
import { awaitClosed, stateReply } from './outcomes.ts';
/** For the repository, it is written into panefleet.json, and so outlives the run. */
export async function allowRefused(
  active: ActiveRun,
  command: CommandOf<'allow'>,
  { put }: Asker,
): Promise<Said> {
  const { store } = active;
  const { refusals, unit } = command;
  refusals.forEach(requireFit);
  const open = openRefusals(store.run).filter((each) =>
    refusals.some((refusal) => isSameRefusal(each, refusal)),
  );
  const concerned = new Set(unit === undefined ? open.flatMap(({ units }) => units) : [unit]);
  if (unit === undefined) await writeDown(active, refusals);
  put(command);
  await Promise.all([...concerned].map((id) => awaitClosed(store, id)));
  const what = oneLine(refusals.map(describeRefusal).join(', and '));
  const said = unit
    ? `${unit} may now ${what}.`
    : `Every agent of this repository may now ${what}. panefleet.json says so.`;
  return done([said, ...[...concerned].map((id) => stateReply(store, id).message)].join('\n'));
}

function requireFit(refusal: Refusal): void {
  const [key, list] = listFor(refusal);
  const fits = configSchema.safeParse({ [key]: list ? { [list]: [refusal.name] } : [refusal.name] });
  if (!fits.success)
    throw badInput(
      `No agent can be allowed to ${oneLine(describeRefusal(refusal))}: ${describeIssues(fits.error)}`,
    );
}

async function writeDown({ paths, store, settings, refresh }: ActiveRun, refusals: Refusal[]): Promise<void> {
  const keys: string[] = refusals.map((refusal) => listFor(refusal)[0]);
  const instead = 'To allow it for one unit, add --unit ID.';
  if (keys.includes('sandbox') && !settings.config().sandbox)
    throw refused(`panefleet.json has the sandbox off, so there is no list to add that to.\n${instead}`);
  // Trusting our own edit must not trust anyone else's with it.
  if (store.run.configError)
    throw refused(`panefleet.json cannot be changed now: ${store.run.configError}\n${instead}`);
  for (const refusal of refusals) addToList(paths.home, listFor(refusal), refusal.name);
  await settings.settled();
  const { pin, diff = [] } = settings.change() ?? {};
  if (pin && diff.every((line) => keys.some((key) => line.slice(3).startsWith(key))))
    await settings.trust(pin);
  refresh();
}
