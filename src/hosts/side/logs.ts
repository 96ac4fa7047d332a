import { statSync } from 'node:fs';
import { basename } from 'node:path';
import type { Ran } from '../../core/ran.ts';
import { textOf } from '../../files/if-there.ts';
import type { Setting } from '../../workplace/interface.ts';
import type { Call } from './sessions.ts';

const EVERY_MS = 250;

/** Runs lines of setup or checks, and sends their logs as they grow. The result names each log without its folder. */
export async function mirroringLogs<Result extends { ran: Ran[] }>(
  call: Call,
  work: (onLine: Setting['onLine']) => Promise<Result>,
): Promise<Result> {
  const logs = new Map<string, { sent: string; changedAt?: number }>();
  let isSending = false;

  function send(): Promise<unknown> {
    const parts = [...logs].map(([log, { sent, changedAt }]) => {
      const stats = statSync(log, { throwIfNoEntry: false });
      const stamp = stats && stats.mtimeMs + stats.size;
      if (stamp === changedAt) return undefined;
      const text = textOf(log);
      // A log that grows too long drops its beginning.
      const isWhole = !sent || !text.startsWith(sent);
      logs.set(log, { sent: text, changedAt: stamp });
      return call.part({
        type: 'log',
        log: basename(log),
        text: isWhole ? text : text.slice(sent.length),
        isWhole,
      });
    });
    return Promise.all(parts);
  }

  const timer = setInterval(async () => {
    if (isSending) return;
    isSending = true;
    await send();
    isSending = false;
  }, EVERY_MS);
  try {
    const result = await work(({ command, log }) => {
      logs.set(log, { sent: '' });
      void call.part({ type: 'line', command, log: basename(log) });
    });
    for (const { log } of result.ran) if (!logs.has(log)) logs.set(log, { sent: '' });
    return { ...result, ran: result.ran.map((ran) => ({ ...ran, log: basename(ran.log) })) };
  } finally {
    clearInterval(timer);
    void send();
  }
}
