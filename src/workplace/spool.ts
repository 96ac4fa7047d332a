import { existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../core/problem.ts';
import { type Report, reportSchema } from '../core/reports.ts';
import { MOST_REPORT_BYTES } from '../protocol/attempt-folder.ts';

/** Takes an attempt's reports in order. One is removed only after `take` has returned, so none is lost. */
export function drainSpool(
  spool: string,
  take: (report: Report, name: string) => void,
  refuse: (why: string) => void,
): void {
  const names = existsSync(spool) ? readdirSync(spool).filter((name) => name.endsWith('.json')) : [];
  for (const name of names.sort()) {
    const file = join(spool, name);
    const report = read(file);
    if (typeof report === 'string') refuse(report);
    else take(report, name);
    rmSync(file, { recursive: true, force: true });
  }
}

function read(file: string): Report | string {
  try {
    const found = statSync(file);
    if (!found.isFile() || found.size > MOST_REPORT_BYTES) return 'it is too large, or no file';
    return reportSchema.safeParse(JSON.parse(readFileSync(file, 'utf8'))).data ?? 'it is not a report';
  } catch (error) {
    return messageOf(error);
  }
}
