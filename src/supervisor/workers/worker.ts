import { type FSWatcher, watch } from 'node:fs';
import { join } from 'node:path';
import type { Agent } from '../../agents/adapter.ts';
import { type HeldMessage, heldMessage } from '../../agents/held-message.ts';
import { resolveAgent } from '../../agents/resolve.ts';
import { plainLayout } from '../../agents/screen/plain.ts';
import { usageMeter } from '../../agents/usage/meter.ts';
import type { AttemptInput } from '../../core/inputs.ts';
import type { Report } from '../../core/reports.ts';
import { nextAction } from '../../core/resume-packet.ts';
import type { Attempt } from '../../core/state.ts';
import { oneLine } from '../../core/text.ts';
import { isLockHeld } from '../../panes/server.ts';
import { replaceFile } from '../../storage/files.ts';
import { folderOf, markerOf } from '../../storage/places.ts';
import type { Context } from '../context.ts';
import { guarded } from '../log.ts';
import { trackLiveness } from './liveness.ts';
import { drainSpool } from './spool.ts';
import { sendMessage } from './typing.ts';

const METER_EVERY_MS = 3000;

export type Worker = ReturnType<typeof followWorker>;

/** Follows one launched attempt: its pane, its spool and its usage. `onChange` hears of a new reading. */
export function followWorker(context: Context, attempt: Attempt, onChange: () => void) {
  const { paths, store, watcher } = context;
  const { key, unit } = attempt;
  const folder = folderOf(paths, store.run, attempt);
  const marker = markerOf(paths, attempt);
  const agent = agentOf(context, attempt);
  const liveness = trackLiveness(agent, attempt.reservedAt);
  const meter = usageMeter(agent, folder);
  const reading = () => liveness.reading(Date.now(), store.run.policy.limits.quietMinutes);
  let shown = '';
  let meteredAt = 0;
  let held = heldMessage(agent, folder);

  function look(): void {
    const { activity, dialog, heartbeat, quietSince } = reading();
    const stall = liveness.stall(Date.now());
    const known = store.run.live.get(key)?.stall;
    if (stall?.kind !== known?.kind || stall?.detail !== known?.detail)
      store.feed({ type: 'stalled', attempt: key, stall });
    const now = `${activity} ${dialog?.fingerprint} ${heartbeat?.at} ${quietSince}`;
    if (now !== shown) onChange();
    shown = now;
  }

  function take(report: Report, name: string): void {
    if (report.kind === 'heartbeat') return liveness.beat(oneLine(report.note, 200), Date.now());
    if (report.kind === 'hook' && report.activity) liveness.hear(report.activity, report.reason, Date.now());
    // A crash may come between storing a report and removing its file.
    const request = name ? `${key}/${name}` : undefined;
    if (request && store.hasDone(request)) return;
    if (report.kind !== 'checkpoint') return store.feed({ type: 'reported', attempt: key, report }, request);
    const file = join(store.run.id, 'checkpoints', `${key}.${name.replace(/json$/, 'md')}`);
    replaceFile(join(paths.state, file), report.text);
    store.feed(
      {
        type: 'checkpointed',
        attempt: key,
        checkpoint: { file, nextAction: nextAction(report.text) },
      },
      request,
    );
  }

  const drain = guarded(`reading the reports of ${key}`, () => {
    drainSpool(folder.spool, take, (why) =>
      store.feed({ type: 'incident', unit, text: `a report of ${key} was ignored: ${why}` }),
    );
    look();
  });

  const measure = guarded(`reading the usage of ${key}`, () => {
    meteredAt = Date.now();
    const { tokens, usd, conversation } = meter();
    const known = store.run.live.get(key);
    if (conversation && conversation !== known?.conversation)
      take({ kind: 'hook', reason: 'record', conversation }, '');
    if ((tokens ?? 0) > (known?.usage.tokens ?? 0) || (usd ?? 0) > (known?.usage.usd ?? 0))
      take({ kind: 'usage', tokens, usd }, '');
  });

  /** If it does not arrive, it is tried again when the screen next changes. */
  function deliver(message: HeldMessage): void {
    held = null;
    sendMessage(context.tmux, worker, message.text).then(message.delivered, () => {
      held = message;
    });
  }

  /** A worker may have reported a moment before it went, and that report comes first. */
  function ended(input: AttemptInput): void {
    if (drain()) store.insist(input);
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
      look();
      if (held?.isDue(screen)) deliver(held);
    }),
    onExit: (exit) => ended({ type: 'exited', attempt: key, ...exit }),
    async onVanish() {
      if (store.run.live.get(key)?.end !== null) return;
      const withServer = !(await isLockHeld(paths.tmuxSocket).catch(() => false));
      ended({ type: 'vanished', attempt: key, withServer });
    },
  });

  const worker = {
    agent,
    marker,
    reading,
    drain,
    measure,
    isRetrying: liveness.isRetrying,
    title: liveness.title,
    speakTo: liveness.speakTo,
    /** Nothing is known of its screen but what any program's can show. */
    isPlainCommand: agent.adapter.layout === plainLayout,
    /** Time alone can change a reading. The spool is read now and then too, in case its watch missed a report. */
    tick(): void {
      if (Date.now() - meteredAt < METER_EVERY_MS) return look();
      measure();
      drain();
    },
    stop(): void {
      unwatch();
      spoolWatcher?.close();
    },
  };
  return worker;
}

/** A live pane is still watched when its agent has gone from the config. */
function agentOf({ settings }: Context, { agent }: Attempt): Agent {
  try {
    return resolveAgent(agent, settings.config());
  } catch {
    return resolveAgent(agent, { agents: { [agent]: { command: [agent], args: [], rules: [] } } });
  }
}
