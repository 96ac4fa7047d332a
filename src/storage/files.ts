import { existsSync, readFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pin } from '../core/pin.ts';
import { flushFolder, PRIVATE, replaceFile, replaceFileBy } from '../files/replace.ts';
import type { FleetPaths } from './paths.ts';

/** A private file that a power cut does not take. */
export const storeFile = (file: string, content: string | Buffer, mode = PRIVATE.mode): void =>
  replaceFile(file, content, { ...PRIVATE, mode, flush: 'folder' });

/** The id of the repository's current run. */
export function currentRun(paths: FleetPaths): string | null {
  const id = existsSync(paths.current) ? readFileSync(paths.current, 'utf8').trim() : '';
  return id && existsSync(paths.journal(id)) ? id : null;
}

export const promptFile = (paths: FleetPaths, name: string): string => join(paths.prompts, `${name}.md`);

/** Stores a prompt under its pin, which it returns. */
export function storePrompt(paths: FleetPaths, prompt: string): string {
  const name = pin(prompt);
  storeFile(promptFile(paths, name), prompt);
  return name;
}

const AT_ONCE = 32;

/** For a whole backlog: a thousand syncs in a row would leave the panes unwatched. */
export async function storePrompts(paths: FleetPaths, prompts: string[]): Promise<void> {
  const store = (prompt: string) =>
    replaceFileBy(promptFile(paths, pin(prompt)), (draft, options) => writeFile(draft, prompt, options), {
      ...PRIVATE,
      flush: 'file',
    });
  for (let from = 0; from < prompts.length; from += AT_ONCE)
    await Promise.all(prompts.slice(from, from + AT_ONCE).map(store));
  if (prompts.length > 0) flushFolder(paths.prompts);
}

/** The prompt with that pin, and no other. */
export function readPrompt(paths: FleetPaths, name: string): string {
  const prompt = readFileSync(promptFile(paths, name), 'utf8');
  if (pin(prompt) !== name)
    throw new Error('its stored prompt was changed since it was pinned; give it again with: panefleet edit');
  return prompt;
}
