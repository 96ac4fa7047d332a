/**
 * A hunk may begin inside a comment or a string, whose end would then be read as the start of one, and turn the colours
 * of all that follows inside out. This guesses from the first such mark what has to stand before the lines.
 */
export function openingFor(language: string, lines: string[]): string {
  if (language === 'python')
    return opensInside(lines, /"""|'''/, /(^\s*|[=(,[]\s*|\b(return|yield) )[rbfu]{0,2}$/i);
  if (language === 'markdown') return '';
  const mark = lines.find((line) => /\/\*|\*\//.test(line));
  const closes = mark !== undefined && !mark.includes('/*') && /(^|\s)\*+\/\s*$/.test(mark);
  if (closes || lines.slice(0, 2).every((line) => /^\s+\*( |$)/.test(line))) return '/*';
  if (!['javascript', 'typescript', 'go'].includes(language)) return '';
  const odd = lines.find((line) => line.split('`').length % 2 === 0);
  return odd && /`[;,)]+\s*$/.test(odd) ? '`' : '';
}

/** A quote closes if prose stands before it, or if it stands alone and the line above leads into nothing. */
function opensInside(lines: string[], quotes: RegExp, leadsIn: RegExp): string {
  const at = lines.findIndex((line) => quotes.test(line));
  const found = quotes.exec(lines[at] ?? '');
  if (!found) return '';
  const above = lines.slice(0, at).findLast((line) => line.trim()) ?? '';
  const isAlone = found.input.trim() === found[0];
  const closes = isAlone
    ? !/(^\s*(async def|def|class)\b.*|\).*):\s*$|[(=]\s*$/.test(above)
    : !leadsIn.test(found.input.slice(0, found.index));
  return closes ? found[0] : '';
}
