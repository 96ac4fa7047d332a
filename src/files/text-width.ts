/** Latin, punctuation, arrows, box drawing and spinners: nearly all that is shown. */
export const ONE_CELL_EACH =
  /^[ -~\xa0-\xac\xae-\u02ff\u2010-\u2027\u2190-\u21ff\u2500-\u25fc\u2713-\u2727\u2729-\u274b\u2800-\u28ff]*$/;

/** The cells that a terminal gives a text. The library's tables take as long to load as Node takes to start. */
export const textWidth = (text: string): number =>
  ONE_CELL_EACH.test(text) ? text.length : require('string-width').default(text);
