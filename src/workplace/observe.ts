import { type FSWatcher, rmSync, watch } from 'node:fs';
import type { Agent } from '../agents/adapter.ts';
import { type HeldMessage, heldMessage } from '../agents/held-message.ts';
import { eventsFile } from '../agents/records/opencode.ts';
import { resolveAgent } from '../agents/resolve.ts';
import type { Config } from '../core/config.ts';
import { refused } from '../core/problem.ts';
import type { Report } from '../core/reports.ts';
import { oneLine } from '../core/text.ts';
import { isLockHeld } from '../panes/server.ts';
import { guarded } from '../storage/log.ts';
import { followConversation } from './conversation.ts';
import type { Listener, Observed, Watched } from './interface.ts';
import { trackLiveness } from './liveness.ts';
import { answerDialogs, asLaunched } from './permissions.ts';
import { folderOf, type Machine } from './places.ts';
import { keepPresence } from './presence.ts';
import { drainSpool } from './spool.ts';
import { nudge, pickOption, sendMessage } from './typing.ts';

const METER_EVERY_MS = 3000;

/** Follows one launched attempt: its pane, its spool and its CLI's record. */
export function observe({ paths, tmux, watcher }: Machine, attempt: Watched, listener: Listener): Observed {
  const { key, marker } = attempt;
  const folder = folderOf(paths, attempt);
  const agent = asLaunched(agentOf(attempt.agent, attempt.config), folder);
  const conversation = followConversation(agent, folder, attempt.config?.prices ?? {}, listener);
  const liveness = trackLiveness(agent, attempt.since, conversation.start);
  const presence = keepPresence(folder, listener);
  const reading = () => liveness.reading(Date.now(), listener.quietMinutes());
  const typist = { agent, marker, reading, liveness };
  let shown = '';
  let meteredAt = -Infinity;
  let stalledAs: string | undefined;
  let held = heldMessage(agent, folder);
  const dialogs = answerDialogs(tmux, typist, folder);

  function look(): void {
    presence.update();
    reading();
    // The record may say more of a new stall: that it is a question, or a limit.
    if (liveness.stall(Date.now())?.kind !== stalledAs) measure();
    const { activity, dialog, heartbeat, quietSince } = reading();
    const seen = liveness.stall(Date.now());
    stalledAs = seen?.kind;
    const stall = dialogs.answer() ? null : seen;
    conversation.stalled(stall);
    listener.stall(stall);
    const now = `${activity} ${dialog?.fingerprint} ${heartbeat?.at} ${quietSince}`;
    if (now !== shown) listener.changed();
    shown = now;
  }

  function take(report: Report, name: string): void {
    // What it was refused is why it parks, and counts only until it has.
    if (report.kind === 'park' || report.kind === 'done') measure();
    if (report.kind !== 'hook') conversation.answered(Number.parseInt(name, 10) || 0);
    if (report.kind === 'heartbeat') return liveness.beat(oneLine(report.note, 200), Date.now());
    if (report.kind === 'hook' && report.reason === 'UserPromptSubmit') listener.saw({ type: 'spoken-to' });
    if (report.kind === 'hook' && report.activity) liveness.hear(report.activity, report.reason, Date.now());
    listener.report(report, name);
  }

  const drain = guarded(`reading the reports of ${key}`, () => {
    drainSpool(folder.spool, take, listener.badReport);
    look();
  });

  const measure = guarded(`reading the record of ${key}`, () => {
    meteredAt = performance.now();
    conversation.read();
    liveness.learn(conversation.standing());
  });

  /** If it does not arrive, it is tried again when the screen next changes. */
  function deliver(message: HeldMessage): void {
    held = null;
    if (!message.text) return message.delivered();
    sendMessage(tmux, typist, message.text).then(message.delivered, () => {
      held = message;
    });
  }

  /** A worker may have reported a moment before it went, and that report comes first. */
  function ended(input: Parameters<Listener['ended']>[0]): void {
    if (drain()) listener.ended(input);
    else setTimeout(ended, 1000, input);
  }

  let spoolWatcher: FSWatcher | undefined;
  guarded(`watching the reports of ${key}`, () => {
    spoolWatcher = watch(folder.spool, (_, name) => name?.endsWith('.tmp') || drain()).on('error', () => {});
  })();
  const unwatch = watcher.watch(marker, {
    text: true,
    onScreen: guarded(`reading the screen of ${key}`, (screen) => {
      liveness.see(screen, Date.now());
      presence.see(screen.attached);
      dialogs.see(screen);
      look();
      if (held?.isDue(screen)) deliver(held);
    }),
    onExit: (exit) => ended({ type: 'exited', attempt: key, ...exit }),
    async onVanish() {
      if (!listener.isLive()) return;

      const withServer = !(await isLockHeld(paths.tmuxSocket).catch(() => false));
      ended({ type: 'vanished', attempt: key, withServer });
    },
  });

  return {
    reading,
    drain,
    measure,
    /** The spool is read now and then too, in case its watch missed a report. */
    tick(): void {
      if (performance.now() - meteredAt < METER_EVERY_MS) return look();
      measure();
      drain();
    },
    async send(text, beforeTyping) {
      if (held) throw refused('it is still loading its conversation, and would answer without it');
      // A message is followed to the model only in a known conversation, and Codex names its own in its record.
      measure();
      await sendMessage(tmux, typist, text, beforeTyping);
    },
    nudge: (text) => nudge(tmux, typist, text),
    pick: (fingerprint, option) => pickOption(tmux, typist, fingerprint, option),
    stop(isClosed): void {
      unwatch();
      spoolWatcher?.close();
      // Unlike the transcript that was made of it, it is not masked.
      if (isClosed) rmSync(eventsFile(folder), { force: true });
    },
  };
}

/** A live pane is still watched when its agent has gone from the config. */
function agentOf(agent: string, config: Config | null): Agent {
  try {
    return resolveAgent(agent, config ?? { agents: {} });
  } catch {
    return resolveAgent(agent, { agents: { [agent]: { command: [agent], args: [], rules: [] } } });
  }
}
