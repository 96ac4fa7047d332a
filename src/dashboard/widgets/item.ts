import { counted } from '../../core/text.ts';
import type { Attention, UnitView } from '../../core/view/types.ts';
import type { Size } from '../model/page.ts';
import { type Line, span } from '../text/line.ts';
import { opening, wrap } from '../text/wrap.ts';
import { needMark } from './marks.ts';
import type { Section } from './sections.ts';

/** Words that a person has to read before anything else. */
export const isToRead = ({ kind }: Attention): boolean =>
  kind === 'plan' || kind === 'answer' || kind === 'question';

/** An item of the inbox, whole. */
export function itemSection(item: Attention, unit: UnitView | undefined, area: Size): Section {
  const { whole, text, options = [], units = [] } = item;
  return {
    label: `${needMark(item, unit).text}${units.length > 0 ? `, ${counted(units.length, 'unit')}` : ''}`,
    rows: [
      ...opening(whole ?? text, area),
      ...optionRows(options, area.width),
      ...opening(units.join(', '), area, 'dim'),
    ],
  };
}

export const optionLines = (options: string[]): Line[] =>
  options.map((label, index) => [span(`${index + 1} `, 'accent bold'), span(label)]);

export const optionRows = (options: string[], width: number): Line[] =>
  optionLines(options).flatMap((line) => wrap(line, width, 2));
