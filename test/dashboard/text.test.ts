import fc from 'fast-check';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { readColours } from '../../src/dashboard/text/ansi.ts';
import { fit, slice, span, widthOf } from '../../src/dashboard/text/line.ts';
import { readable, wrap } from '../../src/dashboard/text/wrap.ts';

const textOf = (line) => line.map(({ text }) => text).join('');
const words = fc.string({
  unit: fc.constantFrom('a', 'b', ' ', '한', '🙂', 'e\u0301', '─', '👩‍💻'),
  maxLength: 60,
  size: 'max',
});
const lines = fc.array(
  words.map((text) => span(text)),
  { maxLength: 4 },
);

test('every character that is measured without the segmenter is one cell wide', () => {
  const wrong = Array.from({ length: 0x3000 }, (_, code) => span(String.fromCharCode(code))).filter(
    ({ text, width }) => stringWidth(text) !== width,
  );
  expect(wrong).toEqual([]);
});

test('a fitted or sliced line has exactly the cells that were asked for', () => {
  fc.assert(
    fc.property(lines, fc.nat(80), fc.nat(80), (line, from, width) => {
      expect(stringWidth(textOf(fit(line, width)))).toBe(width);
      const cells = Math.max(0, Math.min(widthOf(line) - from, width));
      expect(stringWidth(textOf(slice(line, from, from + width)))).toBe(cells);
    }),
  );
});

test('wrapping loses nothing but spaces, and no row is too wide', () => {
  fc.assert(
    fc.property(lines, fc.integer({ min: 4, max: 40 }), fc.nat(10), (line, width, indent) => {
      const rows = wrap(line, width, indent);
      expect(textOf(rows.flat()).replaceAll(' ', '')).toBe(textOf(line).replaceAll(' ', ''));
      expect(Math.max(...rows.map(widthOf))).toBeLessThanOrEqual(width);
    }),
  );
});

test('no control character survives in a span, whatever a pane shows', () => {
  const unit = fc.constantFrom('\x1b', '[', ']', 'm', '3', ';', '\x07', '\x9b', '\r', 'x', 'P', '\\');
  fc.assert(
    fc.property(
      fc.string({ unit, size: 'medium' }),
      (text) =>
        !/\p{Cc}/u.test(
          JSON.stringify(readColours([text])[0].map(({ style }) => style)) + textOf(readColours([text])[0]),
        ),
    ),
  );
});

test('colours run on over lines, and end one at a time', () => {
  const rows = readColours([
    '\x1b[1;38;5;4mone',
    'two\x1b[22m\x1b[48;2;1;0;7m three\x1b[39;8m four\x1b[m five',
  ]);
  expect(rows.flat().map(({ style }) => style)).toEqual([
    '1 38;5;4',
    '1 38;5;4',
    '38;5;4 48;2;1;0;7',
    '48;2;1;0;7',
    '',
  ]);
});

test('in a diff, what a terminal would hide is spelled out', () => {
  expect(readable('ok \x1b]0;rm -rf\x07 \u202eevil\r')).toBe('ok <U+001B>]0;rm -rf<U+0007> <U+202E>evil');
});
