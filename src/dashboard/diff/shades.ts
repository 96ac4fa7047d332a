const hasAllColours = /^(truecolor|24bit)$/.test(process.env.COLORTERM ?? '');

/** A background. The nearest of the 256 colours is louder than one would like. */
const shade = (rgb: string, nearest: number): string => (hasAllColours ? `48;2;${rgb}` : `48;5;${nearest}`);

/** The palette's names for changed lines and words. No shade is safe on a background that is not known. */
export const DIFF_SHADES = {
  any: { added: '32', removed: '31', 'added-word': '7', 'removed-word': '7' },
  dark: {
    added: shade('20;52;32', 22),
    removed: shade('66;26;30', 52),
    'added-word': shade('30;104;54', 28),
    'removed-word': shade('134;42;46', 124),
  },
  light: {
    added: shade('222;248;226', 194),
    removed: shade('255;230;228', 224),
    'added-word': shade('160;232;176', 120),
    'removed-word': shade('255;184;182', 217),
  },
};
