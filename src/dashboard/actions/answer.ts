import { describeRefusal } from '../../core/allowances.ts';
import { refused } from '../../core/problem.ts';
import type { Refusal } from '../../core/reports.ts';
import { counted, plainText } from '../../core/text.ts';
import type { Attention, Dialog, GithubUnitView, PaneView, UnitView } from '../../core/view/types.ts';
import { showProposal } from '../graph/actions.ts';
import { readerAt } from '../model/page.ts';
import { currentItems, currentPane, unitsOf } from '../model/selection.ts';
import type { Action, App } from '../model/state.ts';
import { span } from '../text/line.ts';
import { prose } from '../text/wrap.ts';
import { current } from './chosen.ts';
import { send } from './command.ts';
import { choose, confirm } from './dialog.ts';
import { openPage } from './pages.ts';
import { replyTo } from './reply.ts';

/** What `a` does for each kind of item, in a word for the hints. */
export const ANSWERS: Partial<Record<Attention['kind'], string>> = {
  dialog: 'answer',
  question: 'answer',
  parked: 'answer',
  plan: 'read plan',
  answer: 'read',
  proposal: 'read proposal',
  refusal: 'allow',
  post: 'read draft',
  thread: 'follow up',
};

/** Deals with what the unit waits on: a dialog, a question, a plan, a refusal, a draft or a thread. */
export const answer: Action = (app) => {
  const unit = current(app);
  const pane = currentPane(app.state);
  const item = currentItems(app.state).find(({ kind }) => ANSWERS[kind]);
  if (pane?.dialog?.options.length && item?.kind !== 'question') return pickOption(app, pane, pane.dialog);
  if (item?.refusal) return allow(app, item, item.refusal);
  if (unit.state === 'answered') return readAnswer(app, unit.id, item?.kind === 'answer');
  if (unit.version && (!item || item.kind === 'proposal')) return showProposal(app);
  const { drafts } = unit.github;
  const draft = drafts.find(({ key }) => item?.key.endsWith(key)) ?? drafts[0];
  if (draft && (!item || item.kind === 'post')) return decideDraft(app, unit.id, draft);
  if (!item) throw refused(`${unit.id} has asked nothing. To write to its agent, press s.`);

  if (item.kind === 'dialog')
    throw refused(`The dialog of ${unit.id} has no options to pick from here. Enter attaches.`);
  if (item.kind === 'thread')
    return confirm(app, `Have a builder follow up ${unit.id}?`, prose(item.text), () =>
      send(app, { type: 'follow-up', unit: unit.id }),
    );
  if (item.kind === 'plan')
    return offer(app, unit, item, `The plan of ${unit.id}`, ['Yes, build it'], 'Reply with changes');
  if (item.options?.length)
    return offer(app, unit, item, `${unit.id} asks`, item.options, 'Answer in other words');
  return replyTo(app, [unit]);
};

/** Answers that are ready to pick, and one to write. A pick counts only for the question that was read. */
function offer(
  app: App,
  unit: UnitView,
  item: Attention,
  title: string,
  ready: string[],
  other: string,
): void {
  const picks = ready.map((label, index) => ({
    label: [span(label)],
    pick() {
      const now = app.state.fleet?.attention.find((each) => each.unit === unit.id && each.kind === item.kind);
      if (now?.whole !== item.whole || now?.text !== item.text)
        throw refused(`${unit.id} no longer asks that, so nothing was answered.`);
      // A label such as "2" would be taken for the number of an option.
      send(app, { type: 'answer', unit: unit.id, text: item.options ? `${index + 1}` : label });
    },
  }));
  const write = { label: [span(`${other}…`, 'dim')], pick: () => replyTo(app, [unit]) };
  choose(app, title, prose(item.whole ?? item.text), [...picks, write]);
}

/** The fingerprint goes along, so that the option is picked only in the dialog that the person read. */
function pickOption(app: App, pane: PaneView, { question, options, fingerprint }: Dialog): void {
  const choices = options.map((label, option) => ({
    label: [span(label)],
    pick: () => send(app, { type: 'pick', attempt: pane.key, fingerprint, option }),
  }));
  choose(app, `${pane.unit} asks`, prose(question), choices);
}

const NOT_NOW = { label: [span('Not now')], pick: () => {} };

/** The cursor starts on the choice that does nothing, so that no stray Enter opens the sandbox. */
function allow(app: App, item: Attention, refusal: Refusal): void {
  const units = unitsOf(item);
  const whom =
    units.length === 1 ? `${units[0]}` : `these ${counted(units.length, 'unit')}: ${units.join(', ')}`;
  choose(app, `Allow it to ${describeRefusal(refusal)}?`, prose(item.whole ?? item.text), [
    NOT_NOW,
    {
      label: [span(`Allow it for ${whom}`)],
      pick: () => send(app, ...units.map((unit) => ({ type: 'allow' as const, refusals: [refusal], unit }))),
    },
    {
      label: [span('Allow it for the repository, in panefleet.json')],
      pick: () => send(app, { type: 'allow', refusals: [refusal] }),
    },
  ]);
}

async function readAnswer(app: App, unit: string, unread: boolean): Promise<void> {
  const { research } = await app.data.detail(unit);
  const lines = plainText(research ?? '').split('\n');
  openPage(app, { name: 'text', unit, title: 'answer', lines, reader: readerAt() });
  if (unread) await app.data.command({ type: 'read', unit });
}

/** The cursor starts on the choice that does nothing, so that no stray Enter posts in a person's name. */
function decideDraft(app: App, unit: string, { key, what, text }: GithubUnitView['drafts'][number]): void {
  const decide = (yes: boolean) => () => send(app, { type: 'post', unit, yes, key });
  choose(app, `${unit}: ${what}`, prose(text), [
    NOT_NOW,
    { label: [span('Post it on GitHub')], pick: decide(true) },
    { label: [span('Discard it')], pick: decide(false) },
  ]);
}
