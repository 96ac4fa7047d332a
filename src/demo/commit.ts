import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { git } from '../git/run.ts';
import type { Commit } from './story/script.ts';

/** Writes a scripted commit's files in a checkout and commits them. Returns git's summary. */
export async function makeCommit(checkout: string, { subject, files }: Commit): Promise<string> {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(checkout, name)), { recursive: true });
    writeFileSync(join(checkout, name), text);
  }
  await git(checkout, ['add', '--', ...Object.keys(files)]);
  return git(checkout, ['commit', '--message', subject]);
}
