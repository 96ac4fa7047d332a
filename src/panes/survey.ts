import { type Tmux, unlessGone } from './connection.ts';

/** What tmux can say of a pane without reading its screen. */
export type Glance = {
  dead: boolean;
  /** The exit status, or the signal as `s9`, once tmux has collected it. */
  ending: string;
  attached: boolean;
  /** The size of its window. */
  columns: number;
  rows: number;
  /** The start of the second in which the pane last printed: tmux keeps nothing finer. */
  outputSecond: number;
  cursor: { x: number; y: number };
  title: string;
  /** Changes when text is added, removed or scrolled, and mostly not when a spinner turns. */
  shape: string;
};

const FORMAT = [
  '#{session_name} #{pane_id}',
  '#{?pane_dead,dead#{pane_dead_status}#{?pane_dead_signal,s#{pane_dead_signal},},#{session_attached}}',
  '#{window_activity}',
  '#{window_width} #{window_height} #{cursor_x} #{cursor_y} #{history_size} #{history_bytes} #{pane_width}',
  '#{pane_title}',
].join('|');

/** One line for each pane, by its session's name and its id, from one command. Empty if the server is gone. */
export async function survey(tmux: Tmux): Promise<Map<string, string>> {
  const [listing = ''] = (await tmux.run(['list-panes', '-a', '-F', FORMAT]).catch(unlessGone)) ?? [];
  return new Map(listing.split('\n').map((line) => [line.slice(0, line.indexOf('|')), line]));
}

export function readGlance(line: string): Glance {
  const [, life = '', activity, shape = '', ...title] = line.split('|');
  const [columns = 0, rows = 0, x = 0, y = 0] = shape.split(' ', 4).map(Number);
  const dead = life.startsWith('dead');
  return {
    dead,
    ending: dead ? life.slice('dead'.length) : '',
    attached: !dead && life !== '0',
    columns,
    rows,
    outputSecond: Number(activity) * 1000,
    cursor: { x, y },
    title: title.join('|'),
    shape,
  };
}
