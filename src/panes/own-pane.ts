import { type Tmux, unlessGone } from './connection.ts';
import { IS_LAUNCHED, targetOf } from './session.ts';

const paneIds = new WeakMap<Tmux, Map<string, string>>();

/** The pane ids known on this server, by marker. */
export function knownPanes(tmux: Tmux): Map<string, string> {
  const ids = paneIds.get(tmux) ?? new Map();
  paneIds.set(tmux, ids);
  return ids;
}

/** The id of the pane that we launched, among any that a person has added to its session. Undefined if it is gone. */
export async function paneIdOf(tmux: Tmux, marker: string): Promise<string | undefined> {
  const ids = knownPanes(tmux);
  if (ids.has(marker)) return ids.get(marker);
  const query = ['list-panes', '-s', '-t', targetOf(marker), '-f', IS_LAUNCHED, '-F', '#{pane_id}'];
  const [id] = (await tmux.run(query).catch(unlessGone)) ?? [];
  if (id) ids.set(marker, id);
  return id || undefined;
}

/** With its session named too, tmux refuses an id that has come to mean another pane. */
export async function paneTarget(tmux: Tmux, marker: string): Promise<string | undefined> {
  const id = await paneIdOf(tmux, marker);
  return id && `${targetOf(marker)}.${id}`;
}
