import {
  closeSync,
  existsSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { pin } from '../core/pin.ts';
import type { FleetPaths } from './paths.ts';

/** Writes a private file so that a crash or a power cut leaves the old one or the new one, whole. */
export function replaceFile(file: string, content: string | Buffer): void {
  const draft = `${file}.${process.pid}.tmp`;
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  writeFileSync(draft, content, { mode: 0o600, flush: true });
  renameSync(draft, file);
  const folder = openSync(dirname(file), 'r');
  fsyncSync(folder);
  closeSync(folder);
}

/** The id of the repository's current run. */
export function currentRun(paths: FleetPaths): string | null {
  const id = existsSync(paths.current) ? readFileSync(paths.current, 'utf8').trim() : '';
  return id && existsSync(paths.journal(id)) ? id : null;
}

export const promptFile = (paths: FleetPaths, name: string): string => join(paths.prompts, `${name}.md`);

/** Stores a prompt under its pin, which it returns. */
export function storePrompt(paths: FleetPaths, prompt: string): string {
  const name = pin(prompt);
  replaceFile(promptFile(paths, name), prompt);
  return name;
}

/** The prompt with that pin, and no other. */
export function readPrompt(paths: FleetPaths, name: string): string {
  const prompt = readFileSync(promptFile(paths, name), 'utf8');
  if (pin(prompt) !== name)
    throw new Error('its stored prompt was changed since it was pinned; give it again with: panefleet edit');
  return prompt;
}
