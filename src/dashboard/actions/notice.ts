import { messageOf, Problem } from '../../core/problem.ts';
import { signed } from '../model/fleets.ts';
import type { Notice } from '../model/page.ts';
import type { App } from '../model/state.ts';
import { prose } from '../text/wrap.ts';
import { noticeText } from '../widgets/notice.ts';

const SHOWN_MS = 5000;

/** Says something above the hints until the next key. All but a failure goes by itself; long news gets a dialog. */
export function say(app: App, text: string, tone: Notice['tone']): void {
  if (!text.trim()) return;
  if (
    noticeText(text, app.state.size).length > app.state.size.height / 4 &&
    !app.state.dialog &&
    !app.state.finding
  ) {
    const title = { good: 'Done', warn: 'Held or refused', bad: 'Failed' }[tone];
    app.set({ dialog: { kind: 'message', title, text: prose(text), top: 0 } });
    return;
  }
  showNotice(app, { text: signed(app.state, text), tone });
}

export function showNotice(app: App, notice: Notice): void {
  app.set({ notice });
  if (notice.tone === 'bad') return;
  setTimeout(() => app.state.notice === notice && app.set({ notice: null }), SHOWN_MS).unref();
}

export const complain = (app: App, error: unknown): void =>
  say(app, messageOf(error), error instanceof Problem && error.status === 3 ? 'warn' : 'bad');
