import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { pin } from '../core/pin.ts';
import { PRIVATE, replaceFile } from '../files/replace.ts';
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

/** The prompts of one backlog by their pins, each without the `ending` that they share. */
type Pack = { ending: string; openings: Record<string, string> };

const BETWEEN_BREATHS = 200;

/**
 * Stores a backlog's prompts, and returns their pins. A sync for each would take seconds, so one pack of them all is
 * synced, from which `readPrompt` mends any file that a power cut has taken.
 */
export async function storePrompts(paths: FleetPaths, openings: string[], ending = ''): Promise<string[]> {
  const pins = openings.map((opening) => pin(opening + ending));
  if (pins.length === 0) return pins;
  const pack: Pack = {
    ending,
    openings: Object.fromEntries(pins.map((name, at) => [name, openings[at] ?? ''])),
  };
  storeFile(join(paths.prompts, `${pin(pins.join())}.pack`), JSON.stringify(pack));
  for (const [at, name] of pins.entries()) {
    const file = promptFile(paths, name);
    if (!existsSync(file)) writeFileSync(file, openings[at] + ending, { mode: PRIVATE.mode });
    // The panes have to be watched meanwhile.
    if (at % BETWEEN_BREATHS === 0) await setImmediate();
  }
  return pins;
}

/** The prompt with that pin, and no other. */
export function readPrompt(paths: FleetPaths, name: string): string {
  const file = promptFile(paths, name);
  const isIntact = (text?: string): text is string => text !== undefined && pin(text) === name;
  const prompt = existsSync(file) ? readFileSync(file, 'utf8') : undefined;
  if (isIntact(prompt)) return prompt;
  const packed = fromPacks(paths, name);
  if (!isIntact(packed))
    throw new Error('its stored prompt was changed since it was pinned; give it again with: panefleet edit');
  storeFile(file, packed);
  return packed;
}

function fromPacks(paths: FleetPaths, name: string): string | undefined {
  for (const file of readdirSync(paths.prompts).filter((each) => each.endsWith('.pack'))) {
    const { ending, openings }: Pack = JSON.parse(readFileSync(join(paths.prompts, file), 'utf8'));
    if (name in openings) return openings[name] + ending;
  }
  return undefined;
}
