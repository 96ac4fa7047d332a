import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { branchOf, unitOf } from '../../core/lookup.ts';
import type { Attempt, Run } from '../../core/state.ts';
import { shellQuote } from '../../core/text.ts';
import type { AttemptFolder, Brief } from '../../protocol/attempt-folder.ts';
import { replaceFile } from '../../storage/files.ts';
import type { FleetPaths } from '../../storage/paths.ts';
import { folderOf } from '../../storage/places.ts';
import type { Context } from '../context.ts';

/** Writes all that an attempt needs to report without the supervisor. */
export function prepareFolder(
  { paths, settings, store: { run } }: Context,
  attempt: Attempt,
  { checkout, prompt }: { checkout: string; prompt: string },
): AttemptFolder {
  const unit = unitOf(run, attempt.unit);
  const folder = folderOf(paths, run, attempt);
  const brief: Brief = {
    unit: unit.id,
    role: attempt.role,
    attempt: attempt.n,
    checkout,
    branch: attempt.role === 'builder' ? branchOf(unit) : null,
    startSha: unit.startSha ?? run.baseSha,
    criteria: unit.task.criteria.map(({ id }) => id),
    copied: settings.config().copy,
    journal: paths.journal(run.id),
  };
  mkdirSync(folder.spool, { recursive: true, mode: 0o700 });
  writeFileSync(folder.brief, JSON.stringify(brief), { mode: 0o600 });
  writeFileSync(folder.prompt, prompt, { mode: 0o600 });
  writeFileSync(folder.fence, '', { mode: 0o600, flag: 'a' });
  writeFileSync(folder.command, commandScript(folder), { mode: 0o700 });
  if (unit.answers.length > 0) writeAnswers(paths, run, attempt);
  return folder;
}

export function writeAnswers(paths: FleetPaths, run: Run, attempt: Attempt): void {
  replaceFile(folderOf(paths, run, attempt).answers, JSON.stringify(unitOf(run, attempt.unit).answers));
}

/** It needs no PATH, and is not slowed or broken by what the project has set up for its own Node. */
function commandScript(folder: AttemptFolder): string {
  const words = [process.execPath, join(import.meta.dirname, 'worker.cjs'), folder.dir].map(shellQuote);
  return `#!/bin/sh\nunset NODE_OPTIONS NODE_EXTRA_CA_CERTS\nexec ${words.join(' ')} "$@"\n`;
}
