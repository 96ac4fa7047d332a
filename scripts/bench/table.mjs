export function printTable(title, rows) {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  const line = (row) =>
    `| ${row.map((cell, column) => cell[column === 0 ? 'padEnd' : 'padStart'](widths[column])).join(' | ')} |`;
  const rule = `|${widths.map((width, column) => `${'-'.repeat(width + 1)}${column === 0 ? '-' : ':'}`).join('|')}|`;
  console.log(['', `### ${title}`, '', line(rows[0]), rule, ...rows.slice(1).map(line)].join('\n'));
}

export const ms = (value) => `${value.toFixed(value < 100 ? 1 : 0)} ms`;
export const percent = (value) => `${value.toFixed(1)} %`;
export const ratio = (value, other) => (other > 0 ? (value / other).toFixed(2) : '-');

export const progress = (text) => console.error(`… ${text}`);
