import type { App, State } from '../model/state.ts';
import { diffPage } from './page.ts';

/** The commit that an open diff shows, to which approving, rejecting and landing bind. */
export const shownSha = (state: State): string | undefined => diffPage(state)?.diff.sha;

/** What a person should know of the open diff before approving it. */
export const diffCaution = (state: State): string | null =>
  diffPage(state)?.diff.cut ? 'The diff was too long to show in full.' : null;

/** A unit's comments as texts to send, and what to call once they are sent. */
export function unsentComments(app: App, unit: string): { texts: string[]; sent(): void } {
  const comments = app.state.comments.filter((one) => one.unit === unit);
  return {
    texts: comments.map(({ where, text }) => `${where}: ${text}`),
    sent: () => app.set({ comments: app.state.comments.filter((one) => !comments.includes(one)) }),
  };
}
