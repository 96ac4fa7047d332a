import { type Tmux, unlessGone } from './connection.ts';
import { paneTarget } from './own-pane.ts';

/** `history` adds that many lines of scrollback, and joins lines that the terminal wrapped. */
export type CaptureOptions = { colour?: boolean; history?: number | 'all' };

// With `-e`, tmux also writes hyperlinks and character-set shifts.
const NOT_SGR =
  // biome-ignore lint/suspicious/noControlCharactersInRegex: matching them is the point
  /\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)|\x1b(?!\[[\d;:]*m)|[\x00-\x08\x0b-\x1a\x1c-\x1f\x7f-\x9f]/g;

// tmux 3.2 writes this under a dead pane, and has no option against it.
const DEATH_NOTICE = /\nPane is dead \(.*\)$/;

/** A pane's text without the blank lines at its end. Undefined if the pane is gone. */
export async function capturePane(
  tmux: Tmux,
  marker: string,
  { colour, history }: CaptureOptions = {},
): Promise<string | undefined> {
  const target = await paneTarget(tmux, marker);
  if (!target) return undefined;
  const flags = [
    ...(colour ? ['-e'] : []),
    ...(history ? ['-J', '-S', history === 'all' ? '-' : `-${history}`] : []),
  ];
  // `capture-pane -p` leaks the server's memory over a control connection, up to tmux 3.5a.
  // A buffer that stayed could be read from any pane, as the clipboard.
  const replies = await tmux
    .run(
      ['capture-pane', '-b', 'screen', '-t', target, ...flags],
      ['show-buffer', '-b', 'screen'],
      ['delete-buffer', '-b', 'screen'],
    )
    .catch(unlessGone);
  if (!replies) return undefined;
  const text = tmux.bufferText((replies[1] ?? '').trimEnd());
  if (colour) return text.replace(NOT_SGR, '');
  if (!history) return text;
  const lines = text.replace(DEATH_NOTICE, '').trimEnd().split('\n');
  return lines.map((line) => line.trimEnd()).join('\n');
}
