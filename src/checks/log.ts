import { spawn } from 'node:child_process';
import { closeSync, ftruncateSync, mkdirSync, openSync, readSync, writeSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Readable } from 'node:stream';
import { setImmediate, setTimeout } from 'node:timers/promises';
import { failed, messageOf } from '../core/problem.ts';
import { plainText } from '../core/text.ts';
import { mask } from '../secrets/known.ts';
import { openPipe, type Pipe } from './pipe.ts';

export const MOST_LOG_BYTES = 8 * 1024 * 1024;

const CUT = Buffer.from('[earlier output dropped]\n');
const TAIL_BYTES = 8 * 1024;
const TAIL_LINES = 40;
const DRAIN_MS = 250;
const MOST_OPEN = 256 * 1024;

export type Log = {
  /** For the command's stdout and stderr. */
  input: Pipe['input'];
  /** Takes in what is still on its way, adds a last line if given one, and returns the last lines. */
  close: (ending: { note?: string; leftServices?: boolean }) => Promise<string>;
};

/** A log that keeps its end when it grows too long. */
export async function openLog(path: string, mode: number): Promise<Log> {
  mkdirSync(dirname(path), { recursive: true });
  const file = openSync(path, 'w+', mode);
  const { input, output, end } = await openPipe().catch((error: unknown) => {
    closeSync(file);
    throw failed(`No pipe could be made for ${path}: ${messageOf(error)}`);
  });
  let size = 0;
  let fault: unknown;

  const lastBytes = (most: number): Buffer => {
    const bytes = Buffer.allocUnsafe(Math.min(size, most));
    return bytes.subarray(0, readSync(file, bytes, 0, bytes.length, size - bytes.length));
  };
  const append = (chunk: Buffer): void => {
    try {
      let bytes = chunk;
      if (size + chunk.length > MOST_LOG_BYTES) {
        bytes = Buffer.concat([CUT, lastBytes(MOST_LOG_BYTES / 2), chunk]);
        ftruncateSync(file);
        size = 0;
      }
      size += writeSync(file, bytes, 0, bytes.length, size);
    } catch (error) {
      fault = error;
    }
  };
  // Whole lines are masked, since a secret may come in two pieces.
  let open = '';
  const take = (text: string): void => {
    const all = open + text;
    const end = Math.max(all.lastIndexOf('\n') + 1, all.length - MOST_OPEN);
    open = all.slice(end);
    append(Buffer.from(mask(all.slice(0, end))));
  };
  const ended = new Promise((resolve) =>
    output.setEncoding('utf8').on('data', take).on('error', resolve).on('close', resolve),
  );

  const close: Log['close'] = async ({ note, leftServices }) => {
    end();
    // A process that escaped may hold the pipe open for ever.
    await Promise.race([ended, setTimeout(DRAIN_MS, null, { ref: false }).then(() => setImmediate())]);
    if (leftServices && output.readable) handOver(output);
    output.destroy();
    append(Buffer.from(mask(open + (note ? `\n[${note}]\n` : ''))));
    const tail = plainText(lastBytes(TAIL_BYTES).toString()).trim();
    closeSync(file);
    if (fault) throw failed(`Could not write ${path}: ${messageOf(fault)}`);
    return tail.split('\n').slice(-TAIL_LINES).join('\n');
  };
  return { input, close };
}

/**
 * A service dies of a pipe that is closed, and hangs on one that is not read. This reader outlives a restart of
 * ours, and ends by itself when the last writer has. It keeps nothing, since it could not mask it.
 */
function handOver(output: Readable): void {
  spawn('cat', { cwd: '/', stdio: [output, 'ignore', 'ignore'], detached: true })
    .on('error', () => {})
    .unref();
}
