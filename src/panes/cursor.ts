import { type Tmux, unlessGone } from './connection.ts';
import { paneTarget } from './own-pane.ts';

/** The column and row of a pane's cursor, from 0. Undefined if the pane is gone. */
export async function cursorOf(tmux: Tmux, marker: string): Promise<{ x: number; y: number } | undefined> {
  const target = await paneTarget(tmux, marker);
  if (!target) return undefined;
  const replies = await tmux
    .run(['display-message', '-p', '-t', target, '#{cursor_x} #{cursor_y}'])
    .catch(unlessGone);
  const [x = 0, y = 0] = replies?.[0]?.split(' ').map(Number) ?? [];
  return replies && { x, y };
}
