import type { Agent } from '../agents/adapter.ts';
import { recordedRefusals } from '../agents/permissions/recorded.ts';
import { type Asked, questionOf, type Standing } from '../agents/records/conversation.ts';
import { followRecord } from '../agents/records/follow.ts';
import { heardInTime } from '../agents/records/heard.ts';
import { listPrice } from '../agents/usage/list-price.ts';
import type { Config } from '../core/config.ts';
import type { Stall } from '../core/records.ts';
import type { AttemptFolder } from '../protocol/attempt-folder.ts';
import { owesPlan } from '../protocol/attempt-folder.ts';
import { mask } from '../secrets/known.ts';
import { logTrouble } from '../storage/log.ts';
import type { Listener } from './interface.ts';

/** Tells the listener what the CLI's record says of an attempt: its usage, questions and refusals, and that it works. */
export function followConversation(
  agent: Agent,
  folder: AttemptFolder,
  prices: Config['prices'],
  listener: Listener,
) {
  const record = followRecord(agent.adapter, folder, { prices, listPrice: knownPrice });
  const refusalsIn = recordedRefusals(agent, folder);
  const heardIn = heardInTime(folder);
  // An answer from before the supervisor began to watch says nothing of the present.
  let inDoubtSince: number | null = Date.now();
  let isInTrouble = false;
  let hasUnsentUsage = false;
  let judged: { standing: Standing; asked: Asked | null } | undefined;
  const told: { usage?: string; conversation?: string; askedAt?: number | null } = {};

  function answered(at: number): void {
    if (inDoubtSince === null || at < inDoubtSince) return;
    listener.saw({ type: 'worked' });
    inDoubtSince = null;
  }

  function tellUsage(): void {
    const usage = record.usage();
    const text = JSON.stringify(usage);
    if (usage.tokens && text !== told.usage) listener.report({ kind: 'usage', ...usage });
    told.usage = text;
    hasUnsentUsage = false;
  }

  const planIn = ({ open, lastWords: question, answeredAt: at }: Standing): Asked | null =>
    !open && question && owesPlan(folder) ? { question, options: [], via: 'prose', at } : null;

  /** A message ends in a question only once the turn has ended. */
  function tellQuestion(stall: Stall | null): void {
    const standing = record.standing();
    if (!standing.answeredAt) return;
    if (standing !== judged?.standing) judged = { standing, asked: planIn(standing) ?? questionOf(standing) };
    const { asked } = judged;
    if ((asked?.at ?? null) === told.askedAt) return;
    // A new supervisor has told nothing yet, and the journal may still hold a question.
    if (told.askedAt || (told.askedAt === undefined && !asked)) {
      listener.saw({ type: 'unasked' });
      told.askedAt = null;
    }
    const hasEnded = stall?.kind === 'idle' || stall?.kind === 'waiting';
    if (!asked || !(hasEnded || (standing.open && (standing.open.async || stall)))) return;
    const { question, options, via } = asked;
    listener.report({
      kind: 'ask',
      question: mask(question),
      via,
      ...(options.length > 0 && { options: options.map(mask) }),
    });
    told.askedAt = asked.at;
  }

  return {
    start: record.start,
    standing: record.standing,
    /** For other proof that its model has answered, such as a report. */
    answered,
    read(): void {
      for (const entry of record.read()) {
        for (const refusal of refusalsIn(entry)) listener.report({ kind: 'refused', refusal });
        for (const message of heardIn(entry)) listener.heard(message);
        // A hook knows better, where there is one: a CLI that resumes may record notes of its own as the user's.
        if (entry.kind === 'user' && !agent.hasStopHook) listener.saw({ type: 'spoken-to' });
        hasUnsentUsage ||= entry.kind === 'reply' || entry.kind === 'cost';
        if (entry.kind === 'failure') inDoubtSince = Math.max(inDoubtSince ?? 0, entry.at);
      }
      const conversation = record.conversation();
      if (conversation && conversation !== told.conversation) {
        listener.report({ kind: 'hook', reason: 'record', conversation });
        told.conversation = conversation;
      }
      if (hasUnsentUsage) tellUsage();
      answered(record.standing().answeredAt);
    },
    /** Call it before the listener hears of the stall, which is then known to be a question. */
    stalled(stall: Stall | null): void {
      const isTrouble = stall?.kind === 'errored' || stall?.kind === 'throttled';
      if (isTrouble && !isInTrouble) inDoubtSince = Date.now();
      isInTrouble = isTrouble;
      tellQuestion(stall);
    },
  };
}

/** Without the table, the limits on tokens still bind. */
function knownPrice(...args: Parameters<typeof listPrice>): number | undefined {
  try {
    return listPrice(...args);
  } catch (error) {
    logTrouble('looking up a price', error);
    return undefined;
  }
}
