import { randomUUID } from 'node:crypto';
import { closeSync, ftruncateSync, mkdirSync, openSync, readSync, rmSync, writeSync } from 'node:fs';
import { Socket } from 'node:net';
import { dirname, join } from 'node:path';
import { setImmediate, setTimeout } from 'node:timers/promises';
import { failed, messageOf } from '../core/problem.ts';
import { plainText } from '../core/text.ts';
import { openFifo } from './fifo.ts';

export const MOST_LOG_BYTES = 8 * 1024 * 1024;

const CUT = Buffer.from('[earlier output dropped]\n');
const TAIL_BYTES = 8 * 1024;
const TAIL_LINES = 40;
const DRAIN_MS = 250;

export type Log = {
  /** For the command's stdout and stderr. */
  fd: number;
  /** Takes in what is still on its way, adds a last line if given one, and returns the last lines. */
  close: (note?: string) => Promise<string>;
};

/**
 * A log that keeps its end when it grows too long. It is fed by a real pipe: what Node calls a pipe is
 * a socket, on which a script's `echo … > /dev/stderr` fails.
 */
export async function openLog(path: string, mode: number): Promise<Log> {
  mkdirSync(dirname(path), { recursive: true });
  const fifo = join(dirname(path), `.pipe-${randomUUID()}`);
  const output = new Socket({ fd: await openFifo(fifo), writable: false });
  const fd = openSync(fifo, 'w');
  rmSync(fifo);
  let file: number;
  try {
    file = openSync(path, 'w+', mode);
  } catch (error) {
    output.destroy();
    closeSync(fd);
    throw error;
  }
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
  const ended = new Promise((resolve) => output.on('data', append).on('error', resolve).on('close', resolve));

  const close = async (note?: string): Promise<string> => {
    closeSync(fd);
    // A process that escaped may hold the pipe open for ever.
    await Promise.race([ended, setTimeout(DRAIN_MS, null, { ref: false }).then(() => setImmediate())]);
    output.destroy();
    if (note) append(Buffer.from(`\n[${note}]\n`));
    const tail = plainText(lastBytes(TAIL_BYTES).toString()).trim();
    closeSync(file);
    if (fault) throw failed(`Could not write ${path}: ${messageOf(fault)}`);
    return tail.split('\n').slice(-TAIL_LINES).join('\n');
  };
  return { fd, close };
}
