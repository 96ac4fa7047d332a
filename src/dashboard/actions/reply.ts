import { refused } from '../../core/problem.ts';
import { converses } from '../../core/roles.ts';
import type { Attention, PaneView, UnitView } from '../../core/view/types.ts';
import { unsentComments } from '../diff/verdict.ts';
import { field } from '../model/field.ts';
import { currentItems, currentPane, panesOf } from '../model/selection.ts';
import type { Action, App } from '../model/state.ts';
import { type Line, span } from '../text/line.ts';
import { prose } from '../text/wrap.ts';
import { optionLines } from '../widgets/item.ts';
import { chosen, named } from './chosen.ts';
import { submit, vet } from './command.ts';
import { openForm } from './form.ts';
import { goToNewUnit } from './move.ts';

// biome-ignore format: a row for each way
const WAYS: Record<UnitView['reply'], { title: string; placeholder: string }> = {
  message: { title: 'Write to', placeholder: 'it is typed into the agent' },
  answer: { title: 'Answer', placeholder: '' },
  note: { title: 'Add a note to', placeholder: 'its builder gets it with the task' },
  continue: { title: 'Reply to', placeholder: 'its agent goes on from here' },
  'follow-up': { title: 'Follow up', placeholder: 'it is merged, so this starts a new unit' },
};

/** Writes to a unit's agent, whatever state it is in. Comments on its diff go along. */
export const reply: Action = (app) => {
  const units = chosen(app);
  const pane = currentPane(app.state);
  const isMeant =
    app.state.tab === 'panes' || currentItems(app.state).some(({ attempt }) => attempt === pane?.key);
  const toJudge = pane && !converses(pane) && isMeant && units.length === 1 && units[0]?.reply !== 'answer';
  return toJudge && app.state.pages.length === 0 ? sendTo(app, pane) : replyTo(app, units);
};

/** A reviewer or a triager hears what is written on its own tile, or while it waits for a person. */
function sendTo(app: App, pane: PaneView): void {
  requireNoDialog(pane);
  openForm(
    app,
    `Write to the ${pane.role} of ${pane.unit}`,
    [],
    [field('Message', 'lines', { required: true })],
    (_, values) => submit(app, { type: 'send', unit: pane.unit, text: values('Message') }),
  );
}

export async function replyTo(app: App, units: UnitView[]): Promise<void> {
  const [first] = units;
  if (!first) return;
  for (const { id, reply } of units)
    if (reply === 'message') requireNoDialog(panesOf(app.state, id).find(converses));
  await vet(
    app,
    'reply',
    units.filter(({ reply }) => reply !== 'follow-up'),
  );

  const comments = new Map(units.map(({ id }) => [id, unsentComments(app, id)]));
  const quoted = [...comments.values()].flatMap(({ texts }) => texts);
  const way = WAYS[units.every(({ reply }) => reply === first.reply) ? first.reply : 'continue'];
  const required = [...comments.values()].some(({ texts }) => texts.length === 0);
  const placeholder = required ? way.placeholder : 'optional: anything more';
  const text = [
    ...(units.length === 1 ? await saidBy(app, first) : []),
    ...prose(...quoted.map((one) => `» ${one}`)),
  ];
  const name = first.reply === 'answer' ? 'Answer' : 'Reply';

  openForm(
    app,
    `${way.title} ${named(units)}`,
    text,
    [field(name, 'lines', { required, placeholder })],
    async (_, values) => {
      const typed = /\S/.test(values(name)) ? [values(name)] : [];
      const before = app.state;
      const answered = await submit(
        app,
        ...[...comments].map(([unit, { texts }]) => ({
          type: 'reply' as const,
          unit,
          text: [...texts, ...typed].join('\n\n'),
        })),
      );
      for (const [unit, { sent }] of comments) if (answered.taken.includes(unit)) sent();
      // What was being read is about to be out of date, and the agent is what there is to watch.
      if (app.state.pages.at(-1)?.unit === first.id) app.set({ pages: [] });
      if (first.reply === 'follow-up') await goToNewUnit(app, before, answered.units);
    },
  );
}

/** What is typed at a dialog would pick from it. */
function requireNoDialog(pane: PaneView | undefined): void {
  if (pane?.dialog)
    throw refused(`${pane.unit} waits at a dialog, and takes no message until that is answered. Press a.`);
}

/** What the reply is to: the question, or the words with which the builder finished. */
async function saidBy(app: App, unit: UnitView): Promise<Line[]> {
  const asked = currentItems(app.state).find(({ kind }) => ASKED.includes(kind));
  if (asked) return [...prose(asked.whole ?? asked.text), ...optionLines(asked.options ?? [])];
  if (unit.reply === 'message' || unit.reply === 'note') return [];
  const { summary, research } = await app.data.detail(unit.id);
  const voids = unit.reply === 'continue' && unit.flags.REVIEWED;
  return [...prose(research ?? summary), ...(voids ? [[span('A reply voids its review.', 'warn')]] : [])];
}

const ASKED: Attention['kind'][] = ['question', 'plan', 'answer', 'refusal', 'parked', 'budget', 'stalled'];
