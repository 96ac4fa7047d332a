import { plainText } from '../../core/text.ts';
import type { Notice, Size } from '../model/page.ts';
import { fit, type Line, span } from '../text/line.ts';
import { paragraph } from '../text/wrap.ts';

const SIGNS = { good: '✓', warn: '!', bad: '✗' };

export const noticeText = (text: string, { width }: Size): Line[] =>
  paragraph(plainText(text).trim(), width - 5);

/** The answer to the last command, in a band above the hints. */
export function noticeRows(notice: Notice | null, size: Size): Line[] {
  if (!notice) return [];
  return noticeText(notice.text, size).map((row, index) => {
    const sign = span(` ${index === 0 ? SIGNS[notice.tone] : ' '} `, `${notice.tone} inverse bold`);
    return fit([sign, span(' '), ...row], size.width);
  });
}
