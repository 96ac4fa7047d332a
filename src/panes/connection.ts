import { failed, messageOf } from '../core/problem.ts';
import { isServerGone, runTmux, serverFlags, TIMEOUT_MS } from './client.ts';
import { type ControlClient, startControlClient } from './control-client.ts';
import { endProcesses } from './processes.ts';
import { type Command, unescapeBuffer } from './protocol.ts';
import { COLUMNS, LOCK_SESSION, ROWS } from './session.ts';

export type Tmux = {
  /** Runs the commands as one step that stops at an error, and returns what each printed. */
  run(...commands: Command[]): Promise<string[]>;
  /** The text that a reply to `show-buffer` stands for. */
  bufferText(reply: string): string;
  close(): void;
};

type Options = { onGone?: () => void; beforeOpen?: () => Promise<unknown>; timeoutMs?: number };

const SERVER_GONE = 'The tmux server is gone.';

/**
 * The one connection to the server: a second would end the first. After a hang or a lost client it
 * connects again at the next command. `onGone` is called when the server turns out to have ended.
 */
export async function connect(
  socket: string,
  { onGone, beforeOpen, timeoutMs = TIMEOUT_MS }: Options = {},
): Promise<Tmux> {
  const marker = `control-${Buffer.from(socket).toString('hex')}`;
  let current: Promise<ControlClient> | undefined;
  let started: ControlClient | undefined;
  let escapesBuffers = false;
  let connected = false;
  let closed = false;

  function client(): Promise<ControlClient> {
    current ??= open().catch((error) => {
      current = undefined;
      throw error;
    });
    return current;
  }

  async function open(): Promise<ControlClient> {
    await beforeOpen?.();
    // tmux never lets go of a client whose reader died with a reply on its way, as after a kill -9.
    await endProcesses({ marker });
    const lock = await runTmux([...serverFlags(socket), 'has-session', '-t', `=${LOCK_SESSION}`], {
      timeoutMs,
    });
    if (closed) throw failed('The connection to tmux was closed.');
    if (!lock.ok && !isServerGone(lock.stderr))
      throw failed(`tmux has no supervisor session: ${lock.stderr}`);
    if (!lock.ok) {
      if (connected) onGone?.();
      connected = false;
      throw failed(SERVER_GONE);
    }
    let ready = false;
    const onEnd = (): void => {
      if (!ready) return;
      current = undefined;
      // Connecting again is what tells a lost client from a lost server.
      if (!closed) client().catch(() => {});
    };
    started = startControlClient(socket, { marker, timeoutMs, onEnd });
    escapesBuffers = await prepare(started);
    ready = connected = true;
    return started;
  }

  await client();
  return {
    async run(...commands) {
      if (closed) throw failed('The connection to tmux was closed.');
      return (await client()).run(...commands);
    },
    bufferText: (reply) => (escapesBuffers ? unescapeBuffer(reply) : reply),
    close() {
      closed = true;
      started?.end();
    },
  };
}

/** For `.catch`: a pane or a server that is not there gives undefined, and any other error stands. */
export function unlessGone(error: unknown): undefined {
  const message = messageOf(error);
  if (message === SERVER_GONE || /^tmux: (can't find|no such) (session|window|pane)/.test(message))
    return undefined;
  throw error;
}

/** Empties the environment that every pane would inherit, and returns whether this tmux escapes buffers. */
async function prepare(client: ControlClient): Promise<boolean> {
  const [environment = '', , probe = ''] = await client.run(
    ['show-environment', '-g'],
    ['set-buffer', '-b', 'probe', '\\'],
    ['show-buffer', '-b', 'probe'],
    // tmux 3.2 starts a pane at the size of the client that asked for it.
    ['refresh-client', '-C', `${COLUMNS}x${ROWS}`],
  );
  const names = environment.match(/^[^=\n]+(?==)/gm) ?? [];
  await client.run(
    ['delete-buffer', '-b', 'probe'],
    ...names.map((name) => ['set-environment', '-gu', '--', name]),
  );
  return probe.startsWith('\\\\');
}
