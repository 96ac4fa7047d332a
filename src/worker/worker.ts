import { type ParseArgsConfig, parseArgs } from 'node:util';
import { badInput, messageOf, refused } from '../core/problem.ts';
import type { Report } from '../core/reports.ts';
import type { Role } from '../core/roles.ts';
import { readBounded } from '../files/read.ts';
import {
  type AttemptFolder,
  type Brief,
  MOST_REPORT_BYTES,
  raiseFence,
  spool,
} from '../protocol/attempt-folder.ts';

export type Worker = { folder: AttemptFolder; brief: Brief };

export function report({ folder }: Worker, said: Report): void {
  if (Buffer.byteLength(JSON.stringify(said)) > MOST_REPORT_BYTES) {
    throw badInput(`A report may be ${MOST_REPORT_BYTES / 1024} KB at most.\nShorten it and try again.`);
  }
  spool(folder, said);
}

/** worker_done: spools the report, stops git for this attempt, and waits to be killed. It needs no supervisor. */
export function finish(worker: Worker, said: Report): Promise<never> {
  report(worker, said);
  raiseFence(worker.folder);
  console.log('Reported. This pane is being closed.');
  return new Promise(() => setInterval(() => {}, 2 ** 30));
}

export function requireRole({ brief }: Worker, role: Role, what: string): void {
  if (brief.role !== role)
    throw refused(`${what} is a ${role}'s to say, and you are a ${brief.role}.\nSee: "$PANEFLEET" --help`);
}

/** Options and words. An option's value may begin with a dash, as a list in a summary does. */
export function readArguments<const Options extends NonNullable<ParseArgsConfig['options']>>(
  args: string[],
  options: Options,
) {
  const joined: string[] = [];
  for (let place = 0; place < args.length; place++) {
    const word = args[place] ?? '';
    const takesValue =
      word.startsWith('--') && options[word.slice(2)]?.type === 'string' && place + 1 < args.length;
    joined.push(takesValue ? `${word}=${args[++place]}` : word);
  }
  try {
    return parseArgs({ args: joined, options, allowPositionals: true });
  } catch (error) {
    throw badInput(`${messageOf(error).split('. ', 1)[0]}.\nSee: "$PANEFLEET" --help`);
  }
}

/** The text of a file, or of standard input for `-`. */
export async function readInput(file: string, mostBytes: number): Promise<string> {
  const bytes = await readBounded(file, mostBytes).catch(messageOf);
  if (Buffer.isBuffer(bytes)) return new TextDecoder().decode(bytes);
  throw badInput(
    `${file} cannot be read: ${bytes ?? `it is larger than the limit of ${mostBytes / 1024} KB`}.`,
  );
}
