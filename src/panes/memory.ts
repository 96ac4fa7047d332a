import type { Tmux } from './connection.ts';

/** Keeps one JSON value in the server's memory, where it outlives the supervisor and reaches no disk. */
export async function remember(tmux: Tmux, value: unknown): Promise<void> {
  // Versions of tmux differ in what they escape when they print. None touches base64.
  await tmux.run(['set-option', '-s', '@remembered', Buffer.from(JSON.stringify(value)).toString('base64')]);
}

/** Undefined if this server was never given a value. */
export async function recall(tmux: Tmux): Promise<unknown> {
  const [stored] = await tmux.run(['show-options', '-sqv', '@remembered']);
  return stored ? JSON.parse(Buffer.from(stored, 'base64').toString()) : undefined;
}
