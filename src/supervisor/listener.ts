import { join } from 'node:path';
import { isUnreachable } from '../core/hosts/lookup.ts';
import { unitOf } from '../core/lookup.ts';
import { nextAction } from '../core/resume-packet.ts';
import { writes } from '../core/roles.ts';
import type { Attempt } from '../core/state.ts';
import { mask } from '../secrets/known.ts';
import { storeFile } from '../storage/files.ts';
import type { Listener } from '../workplace/interface.ts';
import type { Context } from './context.ts';
import { mirrorSoon } from './hosts/mirror.ts';

/** Puts what is heard of an attempt to the rules. */
export function listenerFor(context: Context, { key, unit, host }: Attempt, changed: () => void): Listener {
  const { paths, store } = context;
  /** What a builder on a host has committed by now should not be lost with that host. */
  function keepCommits(reported?: string): void {
    const attempt = store.run.live.get(key);
    if (host && attempt && writes(attempt) && !attempt.end)
      void mirrorSoon(context, unitOf(store.run, unit), reported);
  }
  return {
    changed,
    quietMinutes: () => store.run.policy.limits.quietMinutes,
    isLive: () => store.run.live.get(key)?.end === null,
    ended(input) {
      const attempt = store.run.live.get(key);
      // A pane that a host lacks on its return went with that host, and is no failure of its worker's.
      const wasAway = input.type === 'vanished' && attempt && isUnreachable(store.run, attempt);
      store.insist(wasAway ? { ...input, withServer: true } : input);
    },
    autopilot: () => store.run.autopilot,
    saw: (news) => store.feed({ ...news, attempt: key }),
    stall(stall) {
      const known = store.run.live.get(key)?.stall;
      if (
        stall?.kind !== known?.kind ||
        stall?.limit !== known?.limit ||
        (stall && mask(stall.detail)) !== (known?.detail ?? null)
      )
        store.feed({ type: 'stalled', attempt: key, stall });
    },
    heard(message) {
      const gist = (text: string) => text.replace(/\s/g, '');
      for (const text of store.run.live.get(key)?.unheard ?? [])
        if (gist(mask(message)).includes(gist(text))) store.feed({ type: 'heard', attempt: key, text });
    },
    badReport(why) {
      if (!store.run.live.has(key)) return;
      const text = `a report of ${key} was ignored: ${why}`;
      store.feed({ type: 'incident', breach: { unit, cause: 'bad-report', of: key, text } });
    },
    report(report, id) {
      // A crash may come between storing a report and removing its file.
      const cause = id && `${key}/${id}`;
      if (cause && store.hasDone(cause)) return;
      if (report.kind === 'done') keepCommits(report.sha);
      if (report.kind !== 'checkpoint') return store.feed({ type: 'reported', attempt: key, report }, cause);
      if (!store.run.live.has(key)) return;
      keepCommits();
      const file = join(store.run.id, 'checkpoints', `${key}.${id?.replace(/json$/, 'md')}`);
      const text = mask(report.text);
      storeFile(join(paths.state, file), text);
      store.feed(
        { type: 'checkpointed', attempt: key, checkpoint: { file, nextAction: nextAction(text) } },
        cause,
      );
    },
  };
}
