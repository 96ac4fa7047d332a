import type { SeenThread } from '../delivery/inputs.ts';
import { headOf } from '../lookup.ts';
import { refused } from '../problem.ts';
import type { Unit } from '../state.ts';
import type { Step } from '../step.ts';
import { counted, oneLine } from '../text.ts';
import { note } from './note.ts';
import { draft } from './posts.ts';
import { awaitsAcceptance, replyKey, strangersThreads } from './standing.ts';
import { othersWords, replyText } from './wording.ts';

/** Hands new review threads to the next builder, as findings. Each is taken once. */
export function takeThreads(step: Step, unit: Unit, threads: SeenThread[]): string[] {
  const { taken, posts } = unit.github;
  const fresh = threads
    .filter((thread) => !awaitsAcceptance(unit, thread))
    .filter(
      ({ id }) => !taken.some((each) => each.id === id) && !posts.some(({ key }) => key === replyKey(id)),
    );
  if (fresh.length === 0) return [];
  const from = unit.attempts.length;
  step.emit({
    type: 'github/threads-taken',
    unit: unit.id,
    threads: fresh.map(({ id, thread }) => ({ id, thread, sha: headOf(unit), from })),
  });
  return fresh.map(({ id, bot, place, text }) =>
    [
      `Review thread T${id}${place ? ` on ${oneLine(place)}` : ''}, which begins ${JSON.stringify(oneLine(text, 100))}`,
      othersWords(bot ? 'a review bot' : 'a reviewer on GitHub', text),
      `Judge it against the code as it is now. Fix it if it holds; if not, change nothing for it. Either way, put a line "T${id}: your reply" in your summary; it is posted in the thread.`,
    ].join('\n'),
  );
}

export function acceptThreads(step: Step, unit: Unit, by: string): void {
  const threads = strangersThreads(unit);
  if (threads.length === 0) throw refused(`No review thread of ${unit.id} waits for you.`);
  step.emit({ type: 'github/threads-accepted', unit: unit.id, ids: threads.map(({ id }) => id) });
  // The next look hands them to a builder.
  note(step, { type: 'github/look-outdated', unit: unit.id });
  step.log(
    unit.id,
    `${by} lets ${counted(threads.length, 'review thread')} by strangers through to a builder`,
  );
}

/** Replies go out only once the head that they speak of is reviewed and on the remote. */
export function replyToThreads(step: Step, unit: Unit): void {
  const { taken, pull } = unit.github;
  if (taken.length === 0 || !pull) return;
  step.emit({ type: 'github/threads-answered', unit: unit.id });
  const head = headOf(unit);
  const replies = taken.map((each) => ({ ...each, answer: answerTo(unit, each.id, each.from) }));
  // A thread that was neither fixed nor answered is still open, and the next look takes it again.
  for (const { id, thread, sha, answer } of replies.filter(({ sha, answer }) => answer || sha !== head)) {
    const place = { repository: pull.repository, number: pull.number, thread };
    const text = replyText(answer, head, sha !== head);
    draft(step, unit, { key: replyKey(id), kind: 'reply', ...place, text });
  }
}

/** The latest builder's line for this thread; failing that, the summary of the one that was given it. */
function answerTo(unit: Unit, id: number, from: number): string {
  const summaries = unit.attempts
    .slice(from)
    .flatMap(({ end }) => (end?.kind === 'reported' && end.report.kind === 'done' ? end.report.summary : []));
  const line = new RegExp(`\\bT${id}:(.*?)(?=\\bT\\d+:|$)`, 's');
  const addressed = summaries.map((summary) => line.exec(summary)?.[1]).findLast(Boolean);
  return (addressed ?? summaries[0]?.replace(/\bT\d+:.*/s, '') ?? '').trim();
}
