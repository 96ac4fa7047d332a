import { randomUUID } from 'node:crypto';
import { plainText } from '../core/text.ts';
import { type Tmux, unlessGone } from './connection.ts';
import { paneTarget } from './own-pane.ts';
import { type Command, commandLine } from './protocol.ts';

/** Pastes text, bracketed if the program asks for that, and presses no Enter. False if the pane is dead or gone. */
export async function pasteText(tmux: Tmux, marker: string, text: string): Promise<boolean> {
  // An escape sequence in the text could end the bracket, and the rest would count as keys.
  const safe = plainText(text);
  if (!safe) return pressKeys(tmux, marker);
  const target = await paneTarget(tmux, marker);
  if (!target) return false;
  const buffer = randomUUID();
  const [, pasted] = await Promise.all([
    tmux.run(['set-buffer', '-b', buffer, '--', safe]).catch(unlessGone),
    ifAlive(tmux, target, ['paste-buffer', '-p', '-b', buffer, '-t', target]),
    tmux.run(['delete-buffer', '-b', buffer]).catch(unlessGone),
  ]);
  return pasted;
}

/** Presses keys by their tmux names: `Enter`, `Escape`, `C-c`. False if the pane is dead or gone. */
export async function pressKeys(tmux: Tmux, marker: string, ...keys: string[]): Promise<boolean> {
  const target = await paneTarget(tmux, marker);
  return target ? ifAlive(tmux, target, ['send-keys', '-t', target, '--', ...keys]) : false;
}

/** tmux itself makes the test, in the same step: a paste into a dead pane crashes the server. */
async function ifAlive(tmux: Tmux, target: string, command: Command): Promise<boolean> {
  const replies = await tmux
    .run(
      // A pane that a person left scrolled back would take the input for itself.
      ['copy-mode', '-q', '-t', target],
      ['if-shell', '-F', '-t', target, '#{pane_dead}', 'display-message -p dead', commandLine([command])],
    )
    .catch(unlessGone);
  return replies !== undefined && !replies.includes('dead');
}
