import { addToList } from '../../config/write.ts';
import { describeRefusal, isSameRefusal, listFor } from '../../core/allowances.ts';
import type { CommandOf } from '../../core/commands.ts';
import { configSchema } from '../../core/config.ts';
import { badInput, refused } from '../../core/problem.ts';
import { openRefusals } from '../../core/rules/allowing.ts';
import { describeIssues } from '../../core/schema.ts';
import { oneLine } from '../../core/text.ts';
import type { ActiveRun } from '../active-run.ts';
import type { Asker, Said } from './asker.ts';
import { done } from './asker.ts';
import { stateReply } from './outcomes.ts';
/** For the repository, it is written into panefleet.json, and so outlives the run. */
export async function allowRefused(
  { paths, store, settings, refresh }: ActiveRun,
  command: CommandOf<'allow'>,
  { put }: Asker,
): Promise<Said> {
  const { refusal, unit } = command;
  const what = oneLine(describeRefusal(refusal));
  const [key, list] = listFor(refusal);
  const fits = configSchema.safeParse({ [key]: list ? { [list]: [refusal.name] } : [refusal.name] });
  if (!fits.success) throw badInput(`No agent can be allowed to ${what}: ${describeIssues(fits.error)}`);
  if (list && !settings.config().sandbox && unit === undefined)
    throw refused(
      'panefleet.json has the sandbox off, so there is no list to add that to.\nTo allow it for one unit, add --unit ID.',
    );
  const concerned = unit ?? openRefusals(store.run).find((each) => isSameRefusal(each, refusal))?.units;
  if (unit === undefined) {
    // Trusting our own edit must not trust anyone else's with it.
    if (store.run.configError)
      throw refused(
        `panefleet.json cannot be changed now: ${store.run.configError}\nTo allow it for one unit, add --unit ID.`,
      );
    addToList(paths.home, listFor(refusal), refusal.name);
    await settings.settled();
    const { pin, diff = [] } = settings.change() ?? {};
    if (pin && diff.every((line) => line.slice(3).startsWith(key))) await settings.trust(pin);
    refresh();
  }
  put(command);
  const states = [concerned ?? []].flat().map((id) => stateReply(store, id).message);
  return done(
    [
      `${unit ?? 'Every agent of this repository'} may now ${what}.${unit ? '' : ' panefleet.json says so.'}`,
      ...states,
    ].join('\n'),
  );
}
