import type { Readable, Writable } from 'node:stream';

/** Begins the lines by which a link is set up. A login script may print anything before them. */
export const GREETING = 'panefleet-link';

/** A transcript is the longest message. */
const MOST_LINE = 64 * 1024 * 1024;
const SILENCE_MS = 15_000;
const BEATS = 5;

export type Wire<Out> = {
  /** Settles when the line can take more. */
  send(message: Out): Promise<void>;
  close(why: string): void;
};

type Ends = { receive(message: unknown): void; onClose(why: string): void };

/** Lines of JSON both ways. An empty line is a heartbeat, and a message that `receive` throws on ends the wire. */
export function openWire<Out>(input: Readable, output: Writable, ends: Ends): Wire<Out> {
  let partial = '';
  let silentBeats = 0;
  let isOpen = true;
  // Beats are counted, not timed, so that a machine that wakes gives the other its chance.
  const beating = setInterval(() => {
    if (++silentBeats > BEATS) close(`nothing came from it for ${SILENCE_MS / 1000} s`);
    else output.write('\n');
  }, SILENCE_MS / BEATS);

  function close(why: string): void {
    if (!isOpen) return;
    isOpen = false;
    clearInterval(beating);
    ends.onClose(why);
  }

  input.setEncoding('utf8').on('data', (chunk: string) => {
    silentBeats = 0;
    const lines = chunk.split('\n');
    lines[0] = partial + lines[0];
    partial = lines.pop() ?? '';
    try {
      if (partial.length > MOST_LINE) throw new Error('a message is too long');
      for (const line of lines) if (line && isOpen) ends.receive(JSON.parse(line));
    } catch (error) {
      close(`it sent what cannot be read: ${error instanceof Error ? error.message : error}`);
    }
  });
  input.resume();
  return {
    close,
    send: (message) =>
      new Promise((resolve) => {
        if (isOpen) output.write(`${JSON.stringify(message)}\n`, () => resolve());
        else resolve();
      }),
  };
}

/** Reads one line and no further. `null` if the stream ends first. */
export function readLineFrom(input: Readable): Promise<string | null> {
  return new Promise((resolve) => {
    let taken = Buffer.alloc(0);
    const settle = (line: string | null): void => {
      input.off('readable', look).off('close', ended).off('end', ended);
      resolve(line);
    };
    const ended = (): void => settle(null);
    function look(): void {
      for (let chunk = input.read(); chunk !== null; chunk = input.read()) {
        taken = Buffer.concat([taken, chunk]);
        const end = taken.indexOf('\n');
        if (end < 0 && taken.length <= MOST_LINE) continue;
        if (end >= 0 && end + 1 < taken.length) input.unshift(taken.subarray(end + 1));
        settle(end < 0 ? null : taken.toString('utf8', 0, end));
        return;
      }
    }
    if (input.destroyed || input.readableEnded) resolve(null);
    else input.on('readable', look).on('close', ended).on('end', ended);
  });
}
