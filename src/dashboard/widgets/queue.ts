import type { QueueItem } from '../../core/queue/view-types.ts';
import { counted, oneLine } from '../../core/text.ts';
import { currentCheck, watchedChecks } from '../model/queue.ts';
import { fit, gap, joined, type Line, listRow, span, spread } from '../text/line.ts';
import { expandTabs, paragraph, wrap } from '../text/wrap.ts';
import { age, cursorMark, DOT } from './marks.ts';
import { listWindow, type Widget } from './widget.ts';

const STATES: Record<QueueItem['state'], [text: string, style: string]> = {
  waiting: ['○ waiting', 'dim'],
  checking: ['◐ running', 'busy'],
  passed: ['✓ passed', 'good'],
  red: ['✗ failed', 'bad'],
  landing: ['◕ landing', 'good'],
};

const windowTop = listWindow();

/** The batches in the order in which they land, the other checks that run, and all that waits. */
export const queueList: Widget = (state, { width, height, now }) => {
  const title = [span('Queue', 'bold')];
  const queue = state.fleet?.queue;
  const held = queue?.held ? [[span(`Merges wait: ${oneLine(queue.held)}`, 'warn')]] : [];
  if (!queue?.items.length) {
    const idle = 'Nothing is being checked or merged. Each check that runs shows its output here.';
    return { title, rows: [...held.flatMap((line) => wrap(line, width)), ...paragraph(idle, width, 'dim')] };
  }

  const { items, slots, batchSize } = queue;
  const cursor = currentCheck(state);
  const room = height - held.length;
  const top = windowTop(cursor ? items.indexOf(cursor) : -1, items.length, room);
  const rows = items.slice(top, top + room).map((item) => {
    const more = item.running?.command ?? item.note;
    const what = joined(
      [
        nameOf(item),
        item.host ? [span(item.host, 'accent')] : [],
        more ? [span(oneLine(more, width), 'dim')] : [],
      ],
      DOT,
    );
    const left = [cursorMark(item === cursor), gap(1), ...fit([span(...STATES[item.state])], 10), ...what];
    const clock = item.running ? [span(age(now - item.running.since), 'dim')] : [];
    return listRow(spread(left, clock, width), width, item === cursor, { kind: 'check', key: item.key });
  });
  const running = items.filter((item) => item.state === 'checking').length;
  return {
    title,
    rows: [...held, ...rows],
    corner: [span(`checks ${running}${slots === null ? '' : `/${slots}`}`, 'dim')],
    footer: [span(`batches of up to ${counted(batchSize, 'unit')}`, 'dim')],
  };
};

/** The end of the output of the running check at one place. */
export const checkOutput: Widget = (state, { width, height, place, now }) => {
  const item = watchedChecks(state)[place];
  if (!item?.running) return { rows: [] };
  const { command, log, since } = item.running;
  const lines = state.outputs.get(log)?.slice(-height) ?? [];
  const rows = lines.flatMap((line) => wrap([span(expandTabs(line.slice(0, width * height)))], width));
  return {
    title: [...nameOf(item), DOT, span(oneLine(command, width))],
    corner: [span(age(now - since), 'dim')],
    rows: lines.some(Boolean) ? rows.slice(-height) : [[span('No output yet.', 'dim')]],
  };
};

const nameOf = ({ kind, units }: QueueItem): Line =>
  units.length > 0
    ? [span(`${kind} `), span(units.join(', '), 'bold')]
    : [span(kind === 'base' ? 'check of the base branch' : kind, 'bold')];
