import { refused } from '../../core/problem.ts';
import { counted } from '../../core/text.ts';
import { someOf } from '../../git/naming.ts';
import type { App, State } from '../model/state.ts';
import { asMessage, isReady } from './comment.ts';
import { keep, storeOf } from './commenting.ts';
import { diffPage } from './page.ts';

/** The commit that an open diff shows, to which approving, rejecting and landing bind. Uncommitted work is none. */
export function shownSha(state: State): string | undefined {
  const diff = diffPage(state)?.diff;
  if (diff?.uncommitted)
    throw refused('This diff has uncommitted work in it, which cannot be judged. W shows the commits alone.');
  return diff?.sha;
}

/** What a person should know of the open diff before approving it. */
export function diffCaution(state: State): string | null {
  const diff = diffPage(state)?.diff;
  if (!diff) return null;
  const unseen = diff.files.filter(
    ({ lines, cut, generated, folded }) => !lines || cut || (generated && folded),
  );
  const cautions = [
    unseen.length > 0 && `Folded, or not shown in full: ${someOf(unseen.map(({ path }) => path))}.`,
    diff.unlisted > 0 && `${counted(diff.unlisted, 'more file')} did not fit in the list.`,
  ];
  return cautions.filter(Boolean).join('\n') || null;
}

/** A unit's comments as texts to send, and what to call once they are sent. Drafts stay. */
export function unsentComments(app: App, unit: string): { texts: string[]; sent(): void } {
  const ready = storeOf(app, unit).read().filter(isReady);
  ready.sort((a, b) => a.path.localeCompare(b.path) || a.from - b.from);
  const sent = (): void => {
    const now = storeOf(app, unit).read();
    const unchanged = now.filter(({ id, text }) => ready.some((one) => one.id === id && one.text === text));
    keep(app, unit, ...unchanged.map((comment) => ({ ...comment, text: '' })));
  };
  return { texts: ready.map(asMessage), sent };
}

export const hasComments = (state: State): boolean => diffPage(state)?.comments.some(isReady) ?? false;
