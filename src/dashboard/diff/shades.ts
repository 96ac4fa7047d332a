/** The palette's names for changed lines and words. No shade is safe on a background that is not known. */
export const DIFF_SHADES = {
  any: { added: '32', removed: '31', 'added-word': '32', 'removed-word': '31' },
  dark: { added: '48;5;22', removed: '48;5;52', 'added-word': '48;5;28', 'removed-word': '48;5;88' },
  light: { added: '48;5;194', removed: '48;5;224', 'added-word': '48;5;157', 'removed-word': '48;5;217' },
};
