import type { RawCommand } from '../../core/commands.ts';
import { refused } from '../../core/problem.ts';
import { counted, oneLine } from '../../core/text.ts';
import { digestParts } from '../../core/view/digest-words.ts';
import type { Pool } from '../../core/words.ts';
import { field, listIn } from '../model/field.ts';
import type { Action, App } from '../model/state.ts';
import { gap, span } from '../text/line.ts';
import { prose } from '../text/wrap.ts';
import { digestTitle } from '../widgets/digest.ts';
import { send, submit } from './command.ts';
import { confirm } from './dialog.ts';
import { openForm } from './form.ts';
import { complain } from './notice.ts';

export const ask =
  (request: RawCommand): Action =>
  (app) =>
    send(app, request);

/** A press counts from the one before it, even while that is still on its way. */
export function changeCap(app: App, pool: Pool, by: 1 | -1): void {
  const { fleet, askedCaps } = app.state;
  if (!fleet) throw refused('There is no run yet, and so no cap. To begin, press N.');
  const asked = { cap: Math.max(0, ((askedCaps[pool] ?? fleet.wip[pool]).cap ?? 0) + by) };
  const isLatest = (): boolean => app.state.askedCaps[pool] === asked;
  app.set({ askedCaps: { ...askedCaps, [pool]: asked } });
  submit(app, { type: 'wip', [pool]: asked.cap })
    .then(() => app.until((state) => !isLatest() || state.fleet?.wip[pool].cap === asked.cap))
    .catch((error: unknown) => complain(app, error))
    .finally(() => isLatest() && app.set({ askedCaps: { ...app.state.askedCaps, [pool]: undefined } }));
}

/** Turning it on starts agents, which costs money, so that is asked about. */
export const toggleAutopilot: Action = (app) => {
  if (app.state.fleet?.run.autopilot) return send(app, { type: 'autopilot', on: false });
  const text = prose(
    'It dispatches, reviews, repairs and merges every unit, within the cap, until you turn it off.',
  );
  return confirm(app, 'Turn autopilot on?', text, ask({ type: 'autopilot', on: true }));
};

export const toggleFreeze: Action = (app) => {
  const frozen = app.state.fleet?.run.github.frozen;
  if (!frozen) return send(app, { type: 'freeze', on: true });
  return confirm(
    app,
    'Let pull requests be opened again?',
    prose(`Frozen: ${frozen}`),
    ask({ type: 'freeze', on: false }),
  );
};

const confirmed =
  (request: RawCommand, title: string, text: string): Action =>
  (app) =>
    confirm(app, title, prose(text), ask(request));

export const triageAll = confirmed(
  { type: 'triage', units: [] },
  'Triage all?',
  'A triager is started for each queued unit that has not been triaged.',
);

/** Shows the commits that would move before it asks. */
const transfer =
  (type: 'sync' | 'promote', title: string): Action =>
  async (app) => {
    const { message } = await app.data.command({ type, look: true });
    confirm(app, title, prose(message), ask({ type }));
  };

export const sync = transfer('sync', 'Sync?');

export const promote = transfer('promote', 'Promote?');

export const clean = confirmed(
  { type: 'clean' },
  'Clean?',
  'Worktrees that are clean, and merged or pushed, are removed. All others are kept.',
);

export const stop: Action = (app) => {
  const panes = counted(app.state.fleet?.panes.length ?? 0, 'live pane');
  const text = prose(`This closes ${panes} and the supervisor. All work is kept, and U resumes.`);
  confirm(app, 'Stop the fleet?', text, ask({ type: 'stop' }));
};

/** All that has happened since the person's last absence began, in the words of `panefleet report`. */
export const showDigest: Action = async (app) => {
  const digest = await app.data.digest(app.state.leftAt);
  if (!digest) throw refused('There is no run yet. To begin, press N.');
  const text = digestParts(digest).flatMap(({ heading, items }) => [
    [span(heading, 'bold')],
    ...items.map((item) => [gap(2), span(oneLine(item))]),
  ]);
  app.set({ dialog: { kind: 'message', title: digestTitle(digest.since, Date.now()), text, top: 0 } });
};

export const importIssues: Action = (app) => {
  const fields = [
    field('Repository', 'line', { required: true, placeholder: 'OWNER/REPO' }),
    field('Labels', 'line', { placeholder: 'optional, with commas between them' }),
  ];
  openForm(app, 'Import open issues from GitHub', [], fields, (_, values) =>
    submit(app, { type: 'import', repository: values('Repository'), labels: listIn(values('Labels'), ',') }),
  );
};

export const quit: Action = (app) => app.quit();

/** The job stops at the signal, and goes on from there after `fg`. */
export const suspend: Action = (app) => app.terminal.lend(() => void process.kill(0, 'SIGTSTP'));
