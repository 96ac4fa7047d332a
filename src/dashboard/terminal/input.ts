// biome-ignore-all lint/suspicious/noControlCharactersInRegex: keys arrive as control characters

/** A key is named as the help shows it: `j`, `Enter`, `Ctrl-d`. */
export type Input =
  | { kind: 'key'; key: string }
  | { kind: 'paste'; text: string }
  | { kind: 'click'; x: number; y: number }
  | { kind: 'wheel'; by: 1 | -1 }
  | { kind: 'background'; light: boolean };

/**
 * Splits what the terminal sent into inputs. `rest` is the start of a sequence that is not whole yet;
 * with `final`, no more is coming, and a lone escape is the Esc key.
 */
export function readInputs(sent: string, final = false): { inputs: Input[]; rest: string } {
  const inputs: Input[] = [];
  let rest = sent;
  while (rest && (final || !UNFINISHED.test(rest))) {
    if (rest.startsWith(PASTE_START)) {
      const end = rest.indexOf(PASTE_END);
      if (end < 0) break;
      inputs.push({ kind: 'paste', text: rest.slice(PASTE_START.length, end) });
      rest = rest.slice(end + PASTE_END.length);
      continue;
    }
    const token = TOKEN.exec(rest)?.[0] ?? rest;
    const input = inputFor(token);
    if (input) inputs.push(input);
    rest = rest.slice(token.length);
  }
  return { inputs, rest };
}

const PASTE_START = '\x1b[200~';
const PASTE_END = '\x1b[201~';
/** Alt sends an escape before its key. A paste, the mouse and a reply are no keys, so one before them is Esc. */
const TOKEN =
  /^(?:\x1b(?=\x1b(?:\[200~|\[<|\]\d))|\x1b\]\d[^\x07\x1b]*(?:\x07|\x1b\\)|\x1b\x1b?(?:\[[0-?]*[ -/]*[@-~]|O[A-Z])|\x1b?.)/su;
const UNFINISHED = /^\x1b\x1b?(?:\[[0-?]*|O|\](?:\d[^\x07\x1b]*\x1b?)?)?$/;

const NAMES: Record<string, string> = {
  '\r': 'Enter',
  '\t': 'Tab',
  ' ': 'Space',
  '\x1b': 'Esc',
  '\x7f': 'Backspace',
  '\b': 'Backspace',
};

const SEQUENCES: Record<string, string> = {
  A: '↑',
  B: '↓',
  C: '→',
  D: '←',
  H: 'Home',
  F: 'End',
  Z: 'Shift-Tab',
  '1~': 'Home',
  '7~': 'Home',
  '4~': 'End',
  '8~': 'End',
  '3~': 'Delete',
  '5~': 'PgUp',
  '6~': 'PgDn',
};

function inputFor(token: string): Input | undefined {
  if (token.startsWith('\x1b[<')) return mouse(token);
  if (/^\x1b\]\d/.test(token)) return background(token);
  const key = keyName(token);
  return key ? { kind: 'key', key } : undefined;
}

function keyName(token: string): string | undefined {
  if (NAMES[token]) return NAMES[token];
  if (/^\x1b[[O]./.test(token)) return SEQUENCES[token.slice(2).replace(/^1;\d+/, '')];
  if (token.startsWith('\x1b')) return `Alt-${keyName(token.slice(1)) ?? token.slice(2)}`;
  return token < ' ' ? `Ctrl-${String.fromCharCode(token.charCodeAt(0) + 96)}` : token;
}

function mouse(token: string): Input | undefined {
  const [button, column = 1, row = 1] = token.slice(3, -1).split(';').map(Number);
  if (button === 64 || button === 65) return { kind: 'wheel', by: button === 64 ? -1 : 1 };
  return button === 0 && token.endsWith('M') ? { kind: 'click', x: column - 1, y: row - 1 } : undefined;
}

function background(token: string): Input | undefined {
  const channels = /^\x1b\]11;rgba?:(\w\w)\w*\/(\w\w)\w*\/(\w\w)/.exec(token)?.slice(1);
  if (!channels) return undefined;
  const [red = 0, green = 0, blue = 0] = channels.map((hex) => Number.parseInt(hex, 16));
  return { kind: 'background', light: 0.3 * red + 0.59 * green + 0.11 * blue > 128 };
}
