import type { CommandOf } from '../../core/commands.ts';
import { awayLink } from '../../core/hosts/lookup.ts';
import { hostOf } from '../../core/hosts/names.ts';
import { unitOf, workersOf } from '../../core/lookup.ts';
import { failed, messageOf, Problem, refused } from '../../core/problem.ts';
import type { Attempt } from '../../core/state.ts';
import { Unreachable } from '../../hosts/interface.ts';
import type { ActiveRun } from '../active-run.ts';
import { isBeingReached } from '../hosts/lookup.ts';
import type { Asker, Said } from './asker.ts';

export async function send(
  active: ActiveRun,
  { unit: id, text }: CommandOf<'send'>,
  asker: Asker,
): Promise<Said> {
  const { store } = active;
  const { by, id: cause } = asker;
  if (store.hasDone(cause)) {
    throw failed(
      `The supervisor was restarted while it typed to ${id}, and the message is not typed again.\nTo see what arrived: panefleet peek ${id}`,
    );
  }
  await store.until(
    (run) => ![...run.live.values()].some((each) => each.unit === id && isBeingReached(run, each)),
  );
  const unit = unitOf(store.run, id);
  const attempt = workersOf(unit).findLast(({ pane }) => pane);
  if (!attempt)
    throw refused(`${id} is not running: it is ${unit.state}.\nTo go on with it: panefleet reply ${id} TEXT`);
  return typeInto(active, attempt, text, asker, () =>
    store.feed({ type: 'noted', unit: id, text: `message from ${by}: ${text}` }, cause),
  );
}

/** `note` journals the message just before it is typed. */
export async function typeInto(
  { store, workers }: ActiveRun,
  attempt: Attempt,
  text: string,
  { id: cause }: Asker,
  note: () => void,
): Promise<Said> {
  const { key, unit: id } = attempt;
  const notSent = (error: unknown) =>
    new Problem(
      error instanceof Problem ? error.status : 1,
      `Not sent to ${id}: ${messageOf(error)}.\nTo look: panefleet attach ${id}`,
    );
  const worker = workers.get(key);
  if (!worker) {
    const away = awayLink(store.run, attempt);
    throw away
      ? notSent(new Unreachable(hostOf(attempt), away.why))
      : refused(`The pane of ${id} is not being read yet.\nTry again in a moment.`);
  }
  await worker.send(text, note).catch((error) => {
    if (store.hasDone(cause))
      store.insist({ type: 'noted', unit: id, text: `that message was not delivered: ${messageOf(error)}` });
    throw notSent(error);
  });
  return { status: 0, message: `Delivered to ${id}.` };
}

export async function pick(
  { store, workers }: ActiveRun,
  command: CommandOf<'pick'>,
  by: string,
): Promise<Said> {
  const attempt = store.run.live.get(command.attempt);
  const worker = workers.get(command.attempt);
  if (!attempt || attempt.end || !worker) throw refused('That pane has closed, so nothing was pressed.');
  const question = attempt.stall?.detail ?? 'a dialog';
  const label = await worker.pick(command.fingerprint, command.option);
  store.insist({ type: 'noted', unit: attempt.unit, text: `${by} picked "${label}" at: ${question}` });
  return { status: 0, message: `${attempt.unit}: picked "${label}".` };
}
