import { type Line, span } from './line.ts';

// biome-ignore lint/suspicious/noControlCharactersInRegex: colours begin with an escape
const SGR = /\x1b\[([\d;:]*)m/;
const PARAMETER = /[345]8;5;\d+|[345]8;2;\d+;\d+;\d+|[\d:]+/g;

/** What each parameter switches on, by the parameter that switches it off. Blinking and hiding are left out. */
const ATTRIBUTES: [off: string, on: RegExp][] = [
  ['22', /^[12]$/],
  ['23', /^3$/],
  ['24', /^4(:[1-5])?$/],
  ['27', /^7$/],
  ['29', /^9$/],
  ['39', /^([39][0-7]$|38[;:])/],
  ['49', /^((4|10)[0-7]$|48[;:])/],
];

/** Reads text with colours. A style runs on from one line to the next; every other sequence is dropped. */
export function readColours(lines: string[]): Line[] {
  const pen = new Map<string, string>();
  let style = '';
  return lines.map((text) => {
    const line: Line = [];
    for (const [index, piece] of text.split(SGR).entries()) {
      if (index % 2 === 1) style = restyle(pen, piece);
      else if (piece) line.push(span(piece, style));
    }
    return line;
  });
}

function restyle(pen: Map<string, string>, parameters: string): string {
  for (const parameter of parameters.match(PARAMETER) ?? ['0']) {
    const code = parameter.replace(/^0(?=\d)/, '');
    const attribute = ATTRIBUTES.find(([, on]) => on.test(code));
    if (attribute) pen.set(attribute[0], code);
    else if (code === '0') pen.clear();
    else pen.delete(code);
  }
  return [...pen.values()].join(' ');
}
