import { decode, encode } from '@jridgewell/sourcemap-codec';

const WIDE = /[^\0-~]/g;
const escaped = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;

/**
 * A bundle in ASCII, and its map moved to fit. esbuild leaves other characters in regular expressions,
 * and one of them makes V8 decode the whole source slowly and hold it at twice the size.
 */
export function inOneByte(code, map) {
  const lines = code.split('\n');
  if (/\\[^\0-~]/.test(code.replaceAll('\\\\', ''))) throw new Error('A wide character follows a backslash.');
  const { mappings, ...rest } = JSON.parse(map);
  const moved = decode(mappings).map((segments, line) => {
    const wide = Array.from(lines[line]?.matchAll(WIDE) ?? [], ({ index }) => index);
    return segments.map(([column, ...place]) => [
      column + 5 * wide.filter((at) => at < column).length,
      ...place,
    ]);
  });
  return { code: code.replace(WIDE, escaped), map: JSON.stringify({ ...rest, mappings: encode(moved) }) };
}
