import type { GithubEvent } from '../delivery/events.ts';
import { isNews } from '../delivery/evolve.ts';
import type { Step } from '../step.ts';

/** Emits the event if it changes anything, and returns whether it did. */
export function note(step: Step, event: GithubEvent): boolean {
  const news = isNews(step.run, event);
  if (news) step.emit(event);
  return news;
}
