import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Unit } from '../core/state.ts';
import { execOwnNode } from '../files/own-node.ts';
import type { AttemptFolder, Brief } from '../protocol/attempt-folder.ts';
import { storeFile } from '../storage/files.ts';

/** Writes all that an attempt needs to report without the supervisor. */
export function prepareFolder(folder: AttemptFolder, brief: Brief, prompt: string): void {
  mkdirSync(folder.spool, { recursive: true, mode: 0o700 });
  writeFileSync(folder.brief, JSON.stringify(brief), { mode: 0o600 });
  writeFileSync(folder.prompt, prompt, { mode: 0o600 });
  writeFileSync(folder.fence, '', { mode: 0o600, flag: 'a' });
  writeFileSync(folder.command, commandScript(folder), { mode: 0o700 });
}

/** After an upgrade a live worker goes on with this build's worker command, which can read this build's journal. */
export function renewCommand(folder: AttemptFolder): void {
  const script = commandScript(folder);
  if (existsSync(folder.command) && readFileSync(folder.command, 'utf8') !== script)
    storeFile(folder.command, script, 0o700);
}

export const writeAnswers = (folder: AttemptFolder, answers: Unit['answers']): void =>
  storeFile(folder.answers, JSON.stringify(answers));

/** It needs no PATH, and is not slowed or broken by what the project has set up for its own Node. */
function commandScript(folder: AttemptFolder): string {
  const programs = ['launch.cjs', 'worker.cjs'].map((name) => join(import.meta.dirname, name));
  return `#!/bin/sh\nunset NODE_OPTIONS NODE_EXTRA_CA_CERTS\n${execOwnNode([...programs, folder.dir])}\n`;
}
