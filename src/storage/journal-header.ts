export const JOURNAL_VERSION = 2;

export const HEADER = `${JSON.stringify({ journal: 'panefleet', version: JOURNAL_VERSION })}\n`;

/** The format that a journal's first line names; `NaN` for any other line. */
export const versionIn = (line: string): number =>
  Number(/^\{"journal":"panefleet","version":(\d+)/.exec(line)?.[1]);
