const CELL = { width: 8.4, height: 17 };
const MARGIN = 12;
const FONT = "ui-monospace, 'SF Mono', Menlo, Consolas, 'DejaVu Sans Mono', monospace";

export const SCHEMES = {
  dark: {
    background: '#16181d',
    foreground: '#d7dae0',
    colours:
      '282c34 e8707a 8fc876 e5c07b 5aa9f0 c884e0 56c0cc d7dae0 6b7280 f08890 a5d88e f0d090 74b9f7 d79cec 70d0db ffffff',
  },
  light: {
    background: '#ffffff',
    foreground: '#1f2328',
    colours:
      '000000 c91b00 00a600 c7c400 0b4fd0 b02cb0 00a6b2 c7c7c7 686868 e04040 30c030 d0d000 4060ff d050d0 20c0c0 ffffff',
  },
};

// Drawn as paths, because no two fonts make borders meet. The figures are in half cells.
const STROKES = {
  '─': 'M0 1H2',
  '│': 'M1 0V2',
  '╭': 'M2 1Q1 1 1 1.6V2',
  '╮': 'M0 1Q1 1 1 1.6V2',
  '╰': 'M2 1Q1 1 1 .4V0',
  '╯': 'M0 1Q1 1 1 .4V0',
};

/** A picture of what a headless xterm shows. */
export function svgOf(terminal, scheme = SCHEMES.dark) {
  const runs = Array.from({ length: terminal.rows }, (_, row) => runsOf(terminal, row, scheme)).flat();
  const width = round(terminal.cols * CELL.width + 2 * MARGIN);
  const height = terminal.rows * CELL.height + 2 * MARGIN;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="${FONT}" font-size="14" xml:space="preserve" style="white-space:pre">`,
    `<rect width="100%" height="100%" rx="8" fill="${scheme.background}"/>`,
    ...runs.filter(({ behind }) => behind !== scheme.background).map((run) => block(run, run.behind)),
    ...runs.filter(({ text }) => text.trim()).map(lettering),
    '</svg>\n',
  ].join('\n');
}

/** Stretches of ASCII, or of one line or block, in one style. Any other character stands alone, so that it keeps its cell. */
function runsOf(terminal, row, scheme) {
  const line = terminal.buffer.active.getLine(terminal.buffer.active.baseY + row);
  const runs = [];
  for (let column = 0; column < terminal.cols; column++) {
    const cell = line.getCell(column);
    if (cell.getWidth() === 0) continue;
    const text = cell.getChars() || ' ';
    const look = lookOf(cell, scheme);
    const kind = JSON.stringify([look, /^[ -~]$/.test(text) ? 'ascii' : /[─▁-█]/.test(text) ? text : column]);
    const last = runs.at(-1);
    if (last?.kind === kind) Object.assign(last, { text: last.text + text, cells: last.cells + 1 });
    else runs.push({ ...look, kind, text, row, column, cells: cell.getWidth() });
  }
  return runs;
}

function lookOf(cell, scheme) {
  const ink = cell.isFgDefault() ? scheme.foreground : colour(cell.getFgColor(), cell.isFgRGB(), scheme);
  const paper = cell.isBgDefault() ? scheme.background : colour(cell.getBgColor(), cell.isBgRGB(), scheme);
  const [fill, behind] = cell.isInverse() ? [paper, ink] : [ink, paper];
  return { fill, behind, bold: !!cell.isBold(), dim: !!cell.isDim() };
}

function colour(value, isRgb, scheme) {
  if (isRgb) return `#${value.toString(16).padStart(6, '0')}`;
  if (value < 16) return `#${scheme.colours.split(' ')[value]}`;
  const cube = [36, 6, 1]
    .map((step) => Math.floor((value - 16) / step) % 6)
    .map((level) => level && 55 + 40 * level);
  return `rgb(${value >= 232 ? Array(3).fill(8 + 10 * (value - 232)) : cube})`;
}

const round = (number) => Math.round(number * 10) / 10;
const left = (column) => round(MARGIN + column * CELL.width);
const top = (row) => MARGIN + row * CELL.height;

const block = ({ column, row, cells }, fill, share = 1) =>
  `<rect x="${left(column)}" y="${round(top(row + 1 - share))}" width="${round(cells * CELL.width)}" height="${round(share * CELL.height)}" fill="${fill}" shape-rendering="crispEdges"/>`;

function lettering({ text, column, row, cells, fill, bold, dim }) {
  const faint = dim ? ' opacity=".55"' : '';
  const filled = '▁▂▃▄▅▆▇█'.indexOf(text[0]) + 1;
  if (filled > 0) return block({ column, row, cells }, fill, filled / 8);
  const stroke = STROKES[text[0]];
  if (stroke) {
    const [across, down] = [(cells * CELL.width) / 2, CELL.height / 2];
    const x = (halves) => round(left(column) + halves * across);
    const y = (halves) => round(top(row) + halves * down);
    const path = stroke.replace(/([A-Z])([^A-Z]+)/g, (_, verb, figures) => {
      const scaled = figures
        .split(' ')
        .map((figure, index) => (verb === 'V' || index % 2 ? y : x)(Number(figure)));
      return verb + scaled.join(' ');
    });
    return `<path d="${path}" fill="none" stroke="${fill}"${faint}/>`;
  }
  const words = text.trim();
  const span = words.length > 1 && cells > 2 ? ` textLength="${round(words.length * CELL.width)}"` : '';
  const escaped = words.replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`);
  return `<text x="${left(column + text.indexOf(words))}" y="${top(row) + 13}" fill="${fill}"${span}${bold ? ' font-weight="bold"' : ''}${faint}>${escaped}</text>`;
}
