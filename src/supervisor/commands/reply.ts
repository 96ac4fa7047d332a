import { asWords } from '../../agents/message.ts';
import type { CommandOf } from '../../core/commands.ts';
import { panesOf, unitOf, workersOf } from '../../core/lookup.ts';
import { acceptanceCriteria } from '../../core/markdown.ts';
import { followUpPrompt } from '../../core/prompts/follow-up.ts';
import { isLanding } from '../../core/queue/state.ts';
import { converses } from '../../core/roles.ts';
import { numbered } from '../../core/rules/ids.ts';
import { replyWay } from '../../core/rules/replies.ts';
import type { Run, Unit } from '../../core/state.ts';
import { oneLine } from '../../core/text.ts';
import { readPrompt } from '../../storage/files.ts';
import type { ActiveRun } from '../active-run.ts';
import { isBeingReached, isOutOfHand } from '../hosts/lookup.ts';
import type { Asker, Said } from './asker.ts';
import { awaitStarted, stateReply } from './outcomes.ts';
import { typeInto } from './talk.ts';
import { taskFrom } from './tasks.ts';

/** A person's words, by whichever way reaches the unit's builder in the state that it is in. */
export async function reply(active: ActiveRun, command: CommandOf<'reply'>, asker: Asker): Promise<Said> {
  const { store } = active;
  const { unit: id, text } = command;
  unitOf(store.run, id);
  if (store.hasDone(asker.id)) return stateReply(store, id);
  // What is starting, closing, landing or being reached decides the way.
  await store.until((run) => !isInPassing(run, run.units.get(id)));
  const unit = unitOf(store.run, id);
  const way = replyWay(unit);
  if (way === 'follow-up') return followUp(active, unit, text, asker);
  const builder = workersOf(unit).find(converses);
  // Typing at a dialog would pick from it. A conversation is closed and opened again instead.
  const isInTheWay = builder?.conversation && (builder.stall?.kind === 'dialog' || builder.stall?.limit);
  if (way === 'message' && builder && !isInTheWay)
    return typeInto(active, builder, asWords(text), asker, () => asker.put({ ...command, typed: true }));
  const asking = workersOf(unit).find(({ asked }) => asked);
  const question = (asking?.asked ?? unit.park ?? unit.question)?.questions?.join(' / ');
  asker.put(command);
  const startsOne =
    way !== 'note' &&
    (unit.state === 'held' || workersOf(unit).some((attempt) => converses(attempt) && !attempt.pane));
  const { status, message } = startsOne ? await awaitStarted(store, [id]) : stateReply(store, id);
  const taken =
    way === 'note'
      ? 'Its builder will get that.'
      : way === 'answer' &&
        question &&
        `That answers its ${asking?.role ?? 'worker'}: ${oneLine(question, 200)}`;
  return { status: unlessHeld(status), message: [taken, message].filter(Boolean).join('\n') };
}

/** What is said to a merged unit becomes a new one that follows it. */
async function followUp(active: ActiveRun, unit: Unit, text: string, asker: Asker): Promise<Said> {
  const { paths, store } = active;
  const { id } = unit;
  const next = numbered(
    store.run,
    id.replace(/-\d+$/, (end) => (unit.after.includes(id.slice(0, -end.length)) ? '' : end)),
  );
  const task = taskFrom(paths, followUpPrompt(unit, readPrompt(paths, unit.task.prompt), text));
  const { model } = unit.task;
  const whole = {
    ...task,
    listed: acceptanceCriteria(text),
    given: [],
    fix: false,
    verification: [],
    ...(model && { model }),
  };
  active.settings.adopt(active.settings.latest(), { units: [next] });
  asker.put({
    type: 'add',
    unit: next,
    agent: unit.agent ?? undefined,
    after: [id],
    task: whole,
    dispatch: true,
  });
  const { status, message } = await awaitStarted(store, [next]);
  return {
    status: unlessHeld(status),
    message: `${id} is merged, so ${next} follows it.\n${message}`,
    about: [next],
  };
}

/** The words are kept, so a script has nothing to try again. */
const unlessHeld = (status: Said['status']): Said['status'] => (status === 3 ? 0 : status);

const isInPassing = (run: Run, unit: Unit | undefined): boolean =>
  unit !== undefined &&
  (isLanding(run, unit) ||
    panesOf(unit).some(
      (attempt) =>
        converses(attempt) &&
        !attempt.stuck &&
        !isOutOfHand(run, attempt) &&
        (attempt.end !== null || !attempt.pane || isBeingReached(run, attempt)),
    ));
