import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { AttemptFolder } from '../protocol/attempt-folder.ts';
import { writeSettings } from './settings.ts';

/** What the launch of Copilot CLI leaves for its hook. */
export type HookNotes = {
  /** A first message that was too long for the command line, and what stood in for it there. */
  long: { opening: string; prompt: string } | null;
  /** How long a command is waited for. */
  waitSeconds: number;
  sandboxed: boolean;
  /** The user's own rules. A hook is asked before them and outranks them, so it must know when to keep silent. */
  allowsAll: boolean;
  allowed: string[];
  denied: string[];
};

const NOTES = 'hook-notes.json';

export const saveHookNotes = (folder: AttemptFolder, notes: HookNotes): void =>
  void writeSettings(folder, NOTES, JSON.stringify(notes));

export const readHookNotes = (folder: AttemptFolder): HookNotes =>
  JSON.parse(readFileSync(join(folder.agent, NOTES), 'utf8'));
