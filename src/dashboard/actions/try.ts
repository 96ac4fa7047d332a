import { checkoutOf } from '../../trying/checkout.ts';
import { diffPage } from '../diff/page.ts';
import type { Action, App } from '../model/state.ts';
import { span } from '../text/line.ts';
import { prose } from '../text/wrap.ts';
import { current } from './chosen.ts';
import { send } from './command.ts';
import { choose } from './dialog.ts';
import { attachTo } from './enter.ts';
import { say } from './notice.ts';

export const openShell: Action = async (app) => {
  const unit = current(app);
  // With no checkout it says so before the screen is given up.
  checkoutOf(unit);
  await app.terminal.lend(() => app.data.openShell(unit));
};

/** In a diff it opens the file under the cursor. */
export const openEditor: Action = async (app) => {
  const page = diffPage(app.state);
  const file = page?.rows[page.cursor]?.file?.path;
  const said = await app.data.openEditor(current(app), app.terminal.lend, file ? [file] : []);
  if (said) say(app, said, 'good');
};

/** Starts the unit's dev server; of one that runs, it offers the output and the end. */
export function runDev(app: App): void {
  const { id: unit, dev, host } = current(app);
  if (!dev) return send(app, { type: 'dev', unit });
  return choose(app, `The dev server of ${unit}`, prose(dev.address ?? 'It has no address yet.'), [
    {
      label: [span('Show its output (Ctrl-q returns)')],
      pick: () => attachTo(app, { unit, marker: dev.marker, host }),
    },
    { label: [span('Stop it')], pick: () => send(app, { type: 'dev', unit, stop: true }) },
  ]);
}
