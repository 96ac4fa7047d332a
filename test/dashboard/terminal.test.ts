import xterm from '@xterm/headless';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readInputs } from '../../src/dashboard/terminal/input.ts';
import { repaint } from '../../src/dashboard/terminal/painter.ts';
import { fit, span } from '../../src/dashboard/text/line.ts';

const key = (name) => ({ kind: 'key', key: name });

test('inputs are read alike wherever the bytes are split', () => {
  const sent =
    'dj\x1b[A\x1bOB\x1b[1;5C\x1b[<0;3;4M\x1b[<0;3;4m\x1b[<65;1;1M\x1b[200~q\x1b\r\x1b[201~\x1b]11;rgb:0000/0000/0000\x1b\\한\r\x11\x1bq';
  const wanted = [
    ...['d', 'j', '↑', '↓', '→'].map(key),
    { kind: 'click', x: 2, y: 3 },
    { kind: 'wheel', by: 1 },
    { kind: 'paste', text: 'q\x1b\r' },
    { kind: 'background', light: false },
    ...['한', 'Enter', 'Ctrl-q', 'Alt-q'].map(key),
  ];
  for (let at = 0; at <= sent.length; at++) {
    const first = readInputs(sent.slice(0, at));
    expect([...first.inputs, ...readInputs(first.rest + sent.slice(at)).inputs]).toEqual(wanted);
  }
});

test('a lone escape is Esc only once nothing follows, and a slow paste is never keys', () => {
  expect(readInputs('\x1b').inputs).toEqual([]);
  expect(readInputs('\x1b', true).inputs).toEqual([key('Esc')]);
  expect(readInputs('\x1b[200~dxy', true)).toEqual({ inputs: [], rest: '\x1b[200~dxy' });
});

test.for([
  ['\x1bd', 'Alt-d'],
  ['\x1bD', 'Alt-D'],
  ['\x1bé', 'Alt-é'],
  ['\x1b\r', 'Alt-Enter'],
  ['\x1b\x7f', 'Alt-Backspace'],
  ['\x1b\x04', 'Alt-Ctrl-d'],
  ['\x1b\x1b', 'Alt-Esc'],
  ['\x1b\x1b[A', 'Alt-↑'],
  ['\x1b\x1bOA', 'Alt-↑'],
  ['\x1b[', 'Alt-['],
  ['\x1b]', 'Alt-]'],
  ['\x1bO', 'Alt-O'],
])('the chord %j is the one key %s, wherever it is split', ([sent, name]) => {
  for (let at = 0; at <= sent.length; at++) {
    const first = readInputs(sent.slice(0, at));
    expect([...first.inputs, ...readInputs(first.rest + sent.slice(at), true).inputs]).toEqual([key(name)]);
  }
});

test('Esc just before a click or a paste is still Esc', () => {
  expect(readInputs('\x1b\x1b[<0;1;1M\x1b\x1b[200~d\x1b[201~').inputs).toEqual([
    key('Esc'),
    { kind: 'click', x: 0, y: 0 },
    key('Esc'),
    { kind: 'paste', text: 'd' },
  ]);
});

test('painting the differences leaves the same screen as painting it whole', async () => {
  const part = fc.tuple(
    fc.constantFrom('a', 'bcd', '한글', ' ', '──'),
    fc.constantFrom('', 'bad', 'bold selected'),
  );
  const row = fc.array(part, { maxLength: 8 }).map((parts) =>
    fit(
      parts.map(([text, style]) => span(text, style)),
      11,
    ),
  );
  const screen = fc.array(row, { minLength: 2, maxLength: 2 });
  async function cellsAfter(output) {
    const terminal = new xterm.Terminal({ cols: 11, rows: 2, allowProposedApi: true });
    await new Promise((resolve) => terminal.write(`\x1b[?7l${output}`, resolve));
    return Array.from({ length: 22 }, (_, at) => terminal.buffer.active.getLine(at % 2).getCell(at >> 1)).map(
      (cell) => [cell.getChars(), cell.getFgColor(), cell.getBgColor()],
    );
  }
  await fc.assert(
    fc.asyncProperty(screen, screen, async (before, after) => {
      const stepwise = repaint([], before, 'dark') + repaint(before, after, 'dark');
      expect(await cellsAfter(stepwise)).toEqual(await cellsAfter(repaint([], after, 'dark')));
      expect(repaint(after, structuredClone(after), 'dark')).toBe('');
    }),
  );
});
