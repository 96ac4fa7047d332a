import type { Socket } from 'node:net';
import { messageOf } from '../core/problem.ts';
import type { FleetView } from '../core/view/types.ts';
import { isGone } from '../storage/fleet-list.ts';
import type { FleetPaths } from '../storage/paths.ts';
import { tryConnect } from './connect.ts';
import { storedAnswer } from './from-journal.ts';
import { onJsonLines } from './json-lines.ts';
import type { Update } from './messages.ts';
import { lineFor, PING } from './sender.ts';
import { type Listener, type Subscription, viewBuilder } from './subscription.ts';
import { GONE, SILENT, type Trouble, unreadable, versionTrouble } from './trouble.ts';

export type Onlooker = Omit<Listener, 'problem'> & { trouble(trouble: Trouble): void };

/** After so many ticks with no word, a supervisor is asked for a sign of life; and taken not to answer. */
const ASK_AT = 5;
const SILENT_AT = ASK_AT + 2;

/**
 * Follows a fleet that nobody has named: it starts and upgrades nothing, and tells what is wrong instead.
 * `tick` is to be called each second, so that any number of these wake their process once.
 */
export function lookOn(fleet: FleetPaths, listener: Onlooker): Subscription & { tick(): void } {
  let socket: Socket | null = null;
  let phase: 'connecting' | 'following' | 'other version' | 'stopped' | 'gone' | 'closed' = 'connecting';
  let screens: string[] = [];
  let latest: FleetView | null | undefined;
  let quiet = 0;
  const send = (body: object) => socket?.write(lineFor(fleet, body));

  function showStored(trouble?: Trouble): void {
    try {
      listener.view(storedAnswer(fleet, { type: 'status' }));
      if (trouble) listener.trouble(trouble);
    } catch (error) {
      listener.trouble(trouble ?? unreadable(messageOf(error)));
    }
  }

  function showUnfit(trouble: Trouble): void {
    if (trouble.kind === 'older') return showStored(trouble);
    listener.view(null);
    listener.trouble(trouble);
  }

  async function connect(): Promise<void> {
    const connected = await tryConnect(fleet);
    if (phase === 'closed' || socket) return void connected?.destroy();
    if (connected) return follow(connected);
    const was = phase;
    phase = isGone(fleet) ? 'gone' : 'stopped';
    if (phase !== was) phase === 'gone' ? showUnfit(GONE) : showStored();
  }

  function follow(connected: Socket): void {
    [socket, phase, quiet, latest] = [connected, 'following', ASK_AT, undefined];
    const build = viewBuilder();
    connected.on('close', () => {
      socket = null;
      if (phase !== 'closed') void connect();
    });
    onJsonLines(connected, (value) => {
      const said = value as Update | typeof PING;
      if (phase !== 'following') return;
      if (quiet >= SILENT_AT && latest !== undefined) listener.view(latest);
      quiet = 0;
      if (said.type === 'ping') return;
      if (said.type === 'screen') return listener.screen?.(said.attempt, said.text);
      const trouble = said.type !== 'no-run' && versionTrouble(said);
      if (trouble) {
        if (trouble.kind !== 'unreadable') phase = 'other version';
        return showUnfit(trouble);
      }
      latest = said.type === 'view' ? build(said) : null;
      // A supervisor that cannot open the journal has no run, and only the journal says why.
      return latest ? listener.view(latest) : showStored();
    });
    send({ type: 'subscribe' });
    send({ type: 'screens', attempts: screens });
  }

  void connect();
  return {
    tick() {
      if (phase === 'stopped' || phase === 'gone') void connect();
      if (phase !== 'following') return;
      quiet++;
      if (quiet === ASK_AT) socket?.write(`${JSON.stringify(PING)}\n`);
      if (quiet === SILENT_AT) latest ? listener.trouble(SILENT) : showStored(SILENT);
    },
    watchScreens(attempts) {
      screens = attempts;
      send({ type: 'screens', attempts });
    },
    close() {
      phase = 'closed';
      socket?.destroy();
    },
  };
}
