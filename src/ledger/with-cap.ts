import type { Cap } from '../core/records.ts';
import { CAP_PARTS, formatCap, scanCap } from './cap.ts';
import { SEPARATOR } from './fields.ts';
import { lineEndingOf } from './format.ts';
import { type HeaderBlock, requireHeader } from './header.ts';

type Edit = { start: number; end: number; text: string };

/** The ledger with this cap in its header, and every other character as the person left it. */
export function withCap(ledger: string, cap: Cap, name = 'The ledger'): string {
  const block = requireHeader(ledger, name);
  const fields = block.fields.filter((field) => field.name === 'wip');
  const edits = fields.flatMap(({ start, end }) =>
    rewritten(block.text.slice(start, end), cap).map((edit) => ({
      ...edit,
      start: edit.start + start,
      end: edit.end + start,
    })),
  );
  if (fields.length === 0) edits.push(newField(block, cap, lineEndingOf(ledger)));
  return edits.reduceRight(
    (text, edit) => text.slice(0, block.start + edit.start) + edit.text + text.slice(block.start + edit.end),
    ledger,
  );
}

function rewritten(value: string, cap: Cap): Edit[] {
  const { parts, start, end } = scanCap(value);
  const last = parts?.at(-1);
  if (parts?.length === 0) {
    const dash = /^[ \t]*[-–—]/.exec(value)?.[0] ?? '';
    return [{ start: 0, end: dash.length, text: ` ${formatCap(cap)}` }];
  }
  if (!parts || !last || parts.some(({ name }) => cap[name] === null)) {
    return [{ start, end, text: `${start === 0 ? ' ' : ''}${formatCap(cap)}` }];
  }
  const added = CAP_PARTS.filter((name) => cap[name] !== null && !parts.some((part) => part.name === name));
  return [
    ...parts.map(({ name, digits, count }) => ({
      start: digits,
      end: digits + count.length,
      text: String(cap[name]),
    })),
    { start: last.end, end: last.end, text: added.map((name) => ` ${name}=${cap[name]}`).join('') },
  ];
}

/** After the header's last field: on a line of its own where each field has one, else on the same line. */
function newField({ text, fields }: HeaderBlock, cap: Cap, lineEnding: string): Edit {
  const keyStart = fields.at(-1)?.keyStart ?? 0;
  const lineStart = text.lastIndexOf('\n', keyStart) + 1;
  const isAlone = fields.filter((field) => field.keyStart >= lineStart).length === 1;
  const field = `WIP: ${formatCap(cap)}`;
  const wraps = /^(?:source|coordinator)$/.test(fields.at(-1)?.name ?? '');
  const [line = ''] = wraps ? [text.slice(lineStart)] : text.slice(lineStart).split(/[\r\n]/);
  if (isAlone) {
    const at = lineStart + line.length;
    const opening = /^[\s>]*(?:[-*+]\s+)?/.exec(line)?.[0] ?? '';
    return { start: at, end: at, text: lineEnding + opening + field };
  }
  const at = lineStart + line.replace(/^\s*`/.test(line) ? /`\s*$/ : /[\s·•∙|]+$/, '').length;
  return { start: at, end: at, text: ` ${SEPARATOR.exec(line)?.[0] ?? '·'} ${field}` };
}
