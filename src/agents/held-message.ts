import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { AttemptFolder } from '../protocol/attempt-folder.ts';
import type { Agent } from './adapter.ts';
import { readInputBox } from './screen/read.ts';
import type { Screen } from './screen/rule.ts';
import { writeSettings } from './settings.ts';

const HELD = 'held.md';

/** A first message that could not go on the command line, and is the supervisor's to type. An empty one only keeps others back. */
export type HeldMessage = { text: string; isDue(screen: Screen): boolean; delivered(): void };

/** It stays in the attempt's folder until it is delivered, so a restarted supervisor finds it too. */
export function heldMessage(agent: Agent, folder: AttemptFolder): HeldMessage | null {
  const file = join(folder.agent, HELD);
  const { history } = agent.adapter;
  if (!history || !existsSync(file)) return null;
  return {
    text: readFileSync(file, 'utf8'),
    isDue: (screen) => history.test(screen.text) && readInputBox(agent, screen) === 'empty',
    delivered: () => rmSync(file, { force: true }),
  };
}

export function holdMessage(folder: AttemptFolder, text: string): void {
  writeSettings(folder, HELD, text);
}
