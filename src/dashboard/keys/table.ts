import { modeOf } from '../../core/delivery/modes.ts';
import type { UnitState } from '../../core/unit/states.ts';
import type { Attention } from '../../core/view/types.ts';
import { ANSWERS, answer } from '../actions/answer.ts';
import * as dialog from '../actions/dialog.ts';
import { enterUnit } from '../actions/enter.ts';
import * as find from '../actions/find.ts';
import { nextFleet } from '../actions/fleets.ts';
import * as form from '../actions/form.ts';
import { giveUp, outOfReach } from '../actions/give-up.ts';
import * as move from '../actions/move.ts';
import * as pages from '../actions/pages.ts';
import * as read from '../actions/read.ts';
import { reply } from '../actions/reply.ts';
import * as respond from '../actions/respond.ts';
import * as run from '../actions/run.ts';
import * as task from '../actions/task.ts';
import * as trying from '../actions/try.ts';
import * as units from '../actions/units.ts';
import * as verdict from '../actions/verdict.ts';
import { DIFF_KEYS } from '../diff/keys.ts';
import { showDiff } from '../diff/open.ts';
import { diffPage } from '../diff/page.ts';
import { hasComments } from '../diff/verdict.ts';
import { GOAL_KEYS } from '../graph/keys.ts';
import { erase, type Field, moveAcross, moveToEdge } from '../model/field.ts';
import { inboxOf } from '../model/fleets.ts';
import { TABS } from '../model/page.ts';
import { currentItems, currentPane, currentUnit, readerOf, targets } from '../model/selection.ts';
import type { State } from '../model/state.ts';
import { type Binding, type KeyGroup, type Scope, scopeOf } from './binding.ts';

const LISTS: Scope[] = ['units', 'panes', 'timeline'];
const UNIT: Scope[] = [...LISTS, 'queue', 'detail'];
const READERS: Scope[] = ['ledger', 'detail', 'diff', 'text', 'graph', 'proposal'];
const RUN: Scope[] = [...LISTS, 'queue', 'welcome'];
const VIEWS: Scope[] = [...LISTS, 'queue', ...READERS];
const ALL: Scope[] = [...VIEWS, 'welcome'];
const TEXTS: Scope[] = ['help', 'message', 'confirm'];

const is =
  (...states: UnitState[]) =>
  (state: State) =>
    targets(state).some((unit) => states.includes(unit.state));
const waits =
  (...kinds: Attention['kind'][]) =>
  (state: State) =>
    currentItems(state).some(({ kind }) => kinds.includes(kind));
const typing =
  (...kinds: Field['kind'][]) =>
  ({ dialog }: State) =>
    dialog?.kind === 'form' && kinds.some((kind) => kind === dialog.fields[dialog.at]?.kind);
const answerWord = (state: State) =>
  currentItems(state)
    .map(({ kind }) => ANSWERS[kind])
    .find(Boolean);
const hasCheckout = (state: State) => !diffPage(state) && currentUnit(state)?.worktree;
const isDetour = ({ pages, tab, filter, marked }: State) =>
  pages.length > 0 || tab !== 'units' || filter || marked.size > 0;

/** The one table of keys: it binds them, and writes the hints, the help and the manual's table. */
// biome-ignore format: one binding a line reads as the table that it is
export const KEY_GROUPS: KeyGroup[] = [
  { title: 'Everyday', bindings: [
    { keys: ['j', 'k', '↓', '↑'], in: VIEWS, help: 'Move down and up', run: move.move },
    { keys: ['N'], in: RUN, help: 'New task, started at once', run: task.newTask('now'), hint: 'new task' },
    { keys: ['n'], in: RUN, help: 'New unit, for later', run: task.newTask('later'), hint: 'add', rank: 'last' },
    { keys: ['d'], in: UNIT, onMarked: true, help: 'Dispatch a builder', run: units.dispatch, hint: 'dispatch', rank: 'first', when: is('queued', 'rejected') },
    { keys: ['Enter'], in: UNIT, help: 'Attach (Ctrl-q returns), reopening a finished conversation; with none, details', run: enterUnit, hint: (state) => (currentPane(state) ? 'attach' : 'reopen'), when: (state) => currentPane(state) ?? is('built', 'reviewed', 'answered')(state) },
    { keys: ['x'], in: UNIT, onMarked: true, help: "Close the unit's panes", run: units.close, hint: 'close', when: currentPane },
    { keys: ['Tab', 'Shift-Tab'], in: VIEWS, help: 'Next and previous thing that needs you', run: move.nextWaiting, hint: 'next', when: (state) => !diffPage(state) && inboxOf(state).length },
    { keys: ['/'], in: LISTS, help: 'Filter the units by id, state, title or agent', run: find.startFinding, hint: 'filter', rank: 'last' },
    { keys: ['Esc'], in: ALL, help: 'Back; or clear the search, the marks, the filter', run: move.back, hint: 'back', rank: 'always', when: isDetour },
    { keys: ['?'], in: ALL, help: 'Help', run: (app) => dialog.showHelp(app, KEY_GROUPS), hint: 'help', rank: 'always' },
    { keys: ['q', 'Ctrl-c'], in: ALL, help: 'Quit; the fleet runs on', run: run.quit, hint: 'quit', rank: 'always' },
  ] },
  { title: 'Deciding', bindings: [
    { keys: ['a'], in: UNIT, help: 'Answer a question, dialog, plan, refusal, draft or thread; read an answer', run: answer, hint: (state) => answerWord(state) ?? '', rank: 'first', when: answerWord },
    { keys: ['v'], in: [...UNIT, 'diff'], help: 'View the diff, or load it again', run: showDiff, hint: 'diff', rank: 'first', when: (state) => (currentUnit(state)?.headSha || currentUnit(state)?.worktree) && !diffPage(state) },
    { keys: ['L'], in: [...UNIT, 'diff'], onMarked: true, help: 'Land the head on screen: approve and merge it', run: verdict.land, hint: 'land', rank: 'first', when: (state) => is('built')(state) || waits('approval')(state) },
    { keys: ['s'], in: [...UNIT, 'diff', 'text'], onMarked: true, help: 'Reply, in any state, with your comments on its diff', run: reply, hint: (state) => (hasComments(state) ? 'send' : 'reply'), rank: 'first', when: (state) => currentUnit(state) && !is('queued', 'held')(state) && !waits('dialog')(state) },
    { keys: ['A'], in: [...UNIT, 'diff'], onMarked: true, help: 'Approve the head on screen', run: verdict.approve, hint: 'approve', when: (state) => is('built')(state) || waits('approval')(state) },
    { keys: ['X'], in: [...UNIT, 'diff'], onMarked: true, help: 'Reject it, with a finding and your comments', run: verdict.reject, hint: 'reject', when: is('built', 'reviewed') },
    { keys: ['m'], in: [...UNIT, 'diff'], onMarked: true, help: 'Merge the reviewed head', run: verdict.merge, hint: 'merge', rank: 'first', when: is('reviewed') },
    { keys: ['o'], in: UNIT, onMarked: true, help: 'Grant one more round', run: respond.grant, hint: 'grant', rank: 'first', when: waits('budget') },
    { keys: ['p'], in: UNIT, onMarked: true, help: 'Park', run: respond.park },
    { keys: ['u'], in: UNIT, onMarked: true, help: 'Unpark', run: units.step('unpark'), hint: 'unpark', rank: 'first', when: is('parked') },
    { keys: ['K'], in: UNIT, help: 'Acknowledge the incident, or all of them', run: respond.acknowledge, hint: 'acknowledge', rank: 'first', when: waits('incident') },
    { keys: ['Z'], in: UNIT, help: 'Give up what a host that is out of reach has', run: giveUp, hint: 'give up', rank: 'first', when: (state) => outOfReach(state).length },
    { keys: ['Y'], in: LISTS, help: 'See and trust a change of panefleet.json', run: respond.trust, hint: 'trust', rank: 'first', when: ({ fleet }) => fleet?.run.configChange },
  ] },
  { title: 'Trying it', bindings: [
    { keys: ['w'], in: [...UNIT, 'diff'], help: "Run the project's dev server in the unit's checkout; see or stop it", run: trying.runDev, hint: (state) => (currentUnit(state)?.dev ? 'dev server' : 'run'), when: hasCheckout },
    { keys: ['$'], in: [...UNIT, 'diff'], help: 'Open your shell there', run: trying.openShell, hint: 'shell', when: hasCheckout },
    { keys: ['E'], in: [...UNIT, 'diff'], help: 'Open your editor there; in a diff, on that file', run: trying.openEditor, hint: 'editor', when: hasCheckout },
  ] },
  { title: 'Units', bindings: [
    { keys: ['i'], in: [...LISTS, 'queue', 'diff'], help: 'Details: steps, criteria, verdicts, attempts, cost', run: pages.showDetail, hint: 'details', when: (state) => currentUnit(state) && !diffPage(state) },
    { keys: ['l'], in: [...UNIT, 'text'], help: 'Transcripts, check logs and the task', run: pages.showLogs, hint: 'logs', when: (state) => state.pages.length || is('stopped', 'rejected')(state) || currentItems(state).some(({ log }) => log) },
    { keys: ['r'], in: UNIT, onMarked: true, help: 'Respawn the builder', run: units.respawn, hint: 'respawn', rank: 'first', when: is('stopped') },
    { keys: ['t'], in: UNIT, onMarked: true, help: 'Triage', run: units.triage, hint: 'triage', rank: 'last', when: is('queued') },
    { keys: ['R'], in: UNIT, onMarked: true, help: 'Start the reviewers', run: units.step('review'), hint: 'review', rank: 'first', when: (state) => state.fleet?.run.reviewers.length && is('built')(state) },
    { keys: ['e'], in: UNIT, help: 'Edit the task, its agent, model and dependencies', run: task.editUnit, hint: 'edit', rank: 'last', when: is('queued') },
    { keys: ['D'], in: UNIT, onMarked: true, help: 'Drop the unit, keeping its work', run: units.drop },
    { keys: ['Space'], in: LISTS, help: 'Mark; keys then act on all marked units', run: move.toggleMark, hint: 'mark', rank: 'last' },
    { keys: ['*'], in: LISTS, help: 'Mark all that are shown, or none', run: move.markAll },
    { keys: ['Ctrl-r'], in: ALL, help: 'Bring back the form that was cancelled', run: form.restoreForm, hint: 'restore form', rank: 'last', when: ({ setAside }) => setAside },
  ] },
  { title: 'The run', bindings: [
    { keys: ['P'], in: RUN, help: 'Autopilot on and off', run: run.toggleAutopilot, hint: 'autopilot', rank: 'last', when: ({ fleet }) => fleet?.units.length },
    { keys: ['+', '-', '='], in: RUN, help: "Raise and lower the builders' cap", run: (app, by) => run.changeCap(app, 'builders', by), hint: 'raise cap', rank: 'first', when: is('held') },
    { keys: ['>', '<'], in: RUN, help: "Raise and lower the reviewers' cap", run: (app, by) => run.changeCap(app, 'reviewers', by) },
    { keys: ['H'], in: VIEWS, help: 'What has happened since you last looked', run: run.showDigest },
    { keys: ['T'], in: LISTS, help: 'Triage all queued units', run: run.triageAll },
    { keys: ['I'], in: RUN, help: 'Import open issues from GitHub', run: run.importIssues },
    { keys: ['F'], in: LISTS, help: 'Freeze new pull requests, and unfreeze', run: run.toggleFreeze, hint: 'unfreeze', when: ({ fleet }) => fleet?.run.github.frozen },
    { keys: ['S'], in: LISTS, help: 'Sync: merge the branch that BASE was cut from into it', run: run.sync, hint: 'sync', when: ({ ahead }) => ahead },
    { keys: ['M'], in: LISTS, help: 'Promote: merge BASE into the branch that it was cut from', run: run.promote, hint: 'promote', when: ({ fleet }) => fleet?.run.outcome && modeOf(fleet.run).ownsBase },
    { keys: ['C'], in: LISTS, help: 'Clean: retire worktrees whose work is safe', run: run.clean },
    { keys: ['Q'], in: RUN, help: 'Stop the fleet, keeping all work', run: run.stop },
    { keys: ['U'], in: RUN, help: 'Resume a stopped fleet', run: run.ask({ type: 'resume' }), hint: 'resume', rank: 'first', when: ({ fleet }) => fleet?.run.supervisorPid === null },
  ] },
  { title: 'Getting around', bindings: [
    { keys: ['1', '2', '3', '4', '5'], in: ALL, help: 'Units, tiled panes, timeline, ledger, queue', run: (app, _, key) => move.showTab(TABS[Number(key) - 1] ?? 'units')(app) },
    { keys: [']', '['], in: [...LISTS, 'queue', 'ledger'], help: 'Next and previous repository, with --all', run: nextFleet, hint: 'repository', when: ({ fleets }) => fleets && fleets.length > 1 },
    { keys: ['PgDn', 'PgUp'], in: VIEWS, help: 'A page down and up', run: move.movePage },
    { keys: ['G', 'g', 'End', 'Home'], in: VIEWS, help: 'To the end, where the ledger follows; to the top', run: (app, by) => move.move(app, by * Infinity) },
    { keys: ['→', '←'], in: ['panes'], help: 'Next and previous tile', run: move.moveTile },
    { keys: ['/'], in: READERS, help: 'Search', run: find.startFinding, hint: 'search', rank: 'last' },
    { keys: ['n', 'N'], in: READERS, help: 'Next and previous match', run: read.nextMatch, hint: 'next match', rank: 'first', when: (state) => readerOf(state).search },
    { keys: ['f'], in: ['ledger'], help: "Only the selected unit's lines, or all", run: read.toggleLedgerUnit, hint: 'one unit or all' },
    { keys: ['→', '←'], in: ['ledger'], help: "Only the next or previous unit's lines", run: read.nextLedgerUnit, hint: 'next unit', when: ({ ledger }) => ledger.unit },
    { keys: ['Ctrl-z'], in: ALL, help: 'Suspend, until fg', run: run.suspend },
  ] },
  GOAL_KEYS,
  DIFF_KEYS,
  { title: 'In a form', bindings: [
    { keys: ['Enter'], in: ['form'], help: 'On to what must be filled in; then submit', run: form.enter, hint: 'ok', rank: 'first' },
    { keys: ['Tab', 'Shift-Tab'], in: ['form'], help: 'Next and previous field', run: (app, by) => form.nextField(by)(app), hint: 'field', when: ({ dialog }) => dialog?.kind === 'form' && dialog.fields.length > 1 },
    { keys: ['Ctrl-j', 'Alt-Enter'], in: ['form'], help: 'New line', run: form.newLine, hint: 'new line', when: typing('lines') },
    { keys: ['Ctrl-g'], in: ['form'], help: 'Write the text in $VISUAL or $EDITOR', run: form.editInEditor, hint: '$EDITOR', when: typing('line', 'lines') },
    { keys: ['→', '←'], in: ['form'], help: 'Move in the text, or among the options', run: (app, by) => form.changeField((field) => moveAcross(field, by))(app), hint: 'choose', when: typing('one', 'many') },
    { keys: ['Space'], in: ['form'], help: 'Tick a dependency; typing narrows them', run: form.typeInForm(' '), hint: 'tick', when: typing('many') },
    { keys: ['↓', '↑'], in: ['form'], help: 'Next and previous line or field', run: (app, by) => form.nextLine(by)(app) },
    { keys: ['End', 'Home', 'Ctrl-e', 'Ctrl-a'], in: ['form'], help: 'End and start of the line', run: (app, by) => form.changeField((field) => moveToEdge(field, by > 0 ? 'end' : 'start'))(app) },
    { keys: ['Backspace', 'Delete'], in: ['form'], help: 'Erase a character', run: (app, by) => form.changeField((field) => erase(field, by > 0 ? 'before' : 'after'))(app) },
    { keys: ['Ctrl-w', 'Ctrl-u'], in: ['form'], help: 'Erase a word; to the start of the line', run: (app, by) => form.changeField((field) => erase(field, by > 0 ? 'word' : 'line'))(app) },
    { keys: ['Esc'], in: ['form'], help: 'Cancel', run: form.cancelForm, hint: 'cancel', rank: 'always' },
  ] },
  { title: 'In a dialog', bindings: [
    { keys: ['y'], in: ['confirm'], help: 'Yes', run: dialog.sayYes, hint: 'yes' },
    { keys: ['n', 'Esc', 'q'], in: ['confirm'], help: 'No', run: dialog.closeDialog, hint: 'no' },
    { keys: ['j', 'k', '↓', '↑'], in: ['choice'], help: 'Move among the choices', run: dialog.moveChoice },
    { keys: ['Enter'], in: ['choice'], help: 'Pick the choice under the cursor', run: (app) => dialog.pickChoice()(app), hint: 'pick' },
    { keys: ['1', '2', '3', '4', '5', '6', '7', '8', '9'], in: ['choice'], help: 'Pick by number', run: (app, _, key) => dialog.pickChoice(Number(key) - 1)(app) },
    { keys: ['j', 'k', '↓', '↑'], in: TEXTS, help: 'Scroll', run: (app, by) => dialog.scrollDialog(app, by, 'rows') },
    { keys: ['PgDn', 'PgUp'], in: [...TEXTS, 'choice', 'form'], help: 'Scroll by a page', run: (app, by) => dialog.scrollDialog(app, by, 'pages') },
    { keys: ['Space'], in: ['help'], help: 'In the help, show every key of the view', run: (app) => dialog.showAllKeys(app, KEY_GROUPS), hint: 'all keys' },
    { keys: ['Esc', 'q', '?'], in: ['help', 'message', 'choice'], help: 'Close', run: dialog.closeDialog, hint: 'close', rank: 'always' },
    { keys: ['Enter'], in: ['help', 'message'], help: 'Close the help or a message', run: dialog.closeDialog },
  ] },
  { title: 'After /', bindings: [
    { keys: ['Enter', 'Ctrl-j'], in: ['finding'], help: 'Keep the filter or the search', run: find.keepFound, hint: 'keep', rank: 'always' },
    { keys: ['Esc'], in: ['finding'], help: 'Clear it', run: find.cancelFinding, hint: 'clear', rank: 'always' },
    { keys: ['Backspace'], in: ['finding'], help: 'Erase a character', run: find.eraseToFind },
    { keys: ['↓', '↑'], in: ['finding'], help: 'Move among what was found', run: move.move },
  ] },
];

const BINDINGS = KEY_GROUPS.flatMap(({ bindings }) => bindings);

export function bindingsFor(state: State): Binding[] {
  const scope = scopeOf(state);
  return BINDINGS.filter((binding) => binding.in.includes(scope));
}
