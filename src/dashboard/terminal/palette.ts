import { DIFF_SHADES } from '../diff/shades.ts';

/** `unknown` until the terminal says which it is; `none` under NO_COLOR. */
export type Theme = 'dark' | 'light' | 'unknown' | 'none';

// The terminal's own sixteen colours, so that the person's scheme holds.
const TONES: Record<string, string> = {
  caret: '0',
  bold: '1',
  dim: '2',
  inverse: '7',
  bad: '31',
  good: '32',
  warn: '33',
  busy: '36',
  accent: '34',
  review: '35',
  ...DIFF_SHADES.any,
};

const BY_THEME: Partial<Record<Theme, Record<string, string>>> = {
  dark: { accent: '94', selected: '48;5;237', ...DIFF_SHADES.dark },
  // Most schemes' yellow, green and cyan are too pale on white.
  light: { warn: '38;5;130', good: '38;5;28', busy: '38;5;30', selected: '48;5;254', ...DIFF_SHADES.light },
};

export const startingTheme = (env: NodeJS.ProcessEnv): Theme => (env.NO_COLOR ? 'none' : 'unknown');

/** The escape sequence for a span's style. */
export function sequenceFor(style: string, theme: Theme): string {
  const names = style.split(' ').filter(Boolean);
  const own = BY_THEME[theme];
  // No shade is safe on a background that is not known.
  if (!own && names.includes('selected')) return '\x1b[0;7m';
  const codes = names.map((name) => own?.[name] ?? TONES[name] ?? name);
  const shown = theme === 'none' ? codes.filter((code) => /^\d$/.test(code)) : codes;
  return `\x1b[${['0', ...shown].join(';')}m`;
}
