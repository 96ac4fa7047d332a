import { constants } from 'node:os';
import { capturePane } from './capture.ts';
import type { Tmux } from './connection.ts';

/** Both are null where tmux cannot say: tmux 3.2, when the pane's own process was killed. */
export type Exit = { status: number | null; signal: string | null; lastLines: string[] };

const LAST_LINES = 10;

/** How a dead pane ended, given the `ending` of its glance. */
export async function readExit(tmux: Tmux, marker: string, ending: string): Promise<Exit> {
  const text = (await capturePane(tmux, marker, { history: 200 })) ?? '';
  const lastLines = text.split('\n').filter(Boolean).slice(-LAST_LINES);
  const status = /^\d+$/.test(ending) ? Number(ending) : null;
  // The wrapper shell reports its program's signal as 128 more. tmux names a signal on macOS, numbers it on Linux.
  const code = status === null ? ending.slice(1).toUpperCase() : String(status - 128);
  const [signal = null] =
    Object.entries(constants.signals).find(
      ([name, number]) => code === String(number) || name === `SIG${code}`,
    ) ?? [];
  return { status, signal, lastLines };
}
