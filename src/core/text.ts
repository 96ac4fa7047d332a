// biome-ignore lint/suspicious/noControlCharactersInRegex: matching them is the point
const ESCAPE_SEQUENCES = /\x1b\[[0-?]*[ -/]*[@-~]|\x1b[\]P^_][^\x07\x1b\n]*(?:\x07|\x1b\\)/g;
const CONTROLS = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu;

/** Text with its line breaks and tabs, and nothing that a terminal would take as a command. */
export function plainText(text: string): string {
  return text.replace(ESCAPE_SEQUENCES, '').replace(/\r\n?/g, '\n').replace(CONTROLS, '');
}

/** Text from a user or an agent, made safe for one line of the ledger or the screen. */
export function oneLine(text: string, most = 2000): string {
  const line = plainText(text).replace(/\s+/g, ' ').trim();
  return line.length > most ? `${line.slice(0, most - 1).replace(/\p{Cs}$/u, '')}…` : line;
}

/** The end of some output, in a line. The very last line is often only a runtime's version or a count. */
export function lastWords(lines: string[]): string {
  const last = lines.at(-1) ?? '';
  const cause = lines.slice(-10).findLast((line) => /^\W*(\w*(error|exception)|fatal|panic)\b/i.test(line));
  return oneLine(cause && cause !== last ? `${oneLine(cause, 200)} … ${last}` : last, 300);
}

export const shortSha = (sha: string): string => sha.slice(0, 7);

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** `45 s`, `12 min`, `3 h 05 min`. */
export function duration(ms: number): string {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  if (seconds < 60) return `${seconds} s`;
  const minutes = Math.floor(seconds / 60);
  if (minutes < 60) return `${minutes} min`;
  return `${Math.floor(minutes / 60)} h ${String(minutes % 60).padStart(2, '0')} min`;
}

/** One word for a POSIX shell, whatever it holds. */
export const shellQuote = (word: string): string => `'${word.replaceAll("'", `'\\''`)}'`;

/** `Tue 5 Jan 03:00`, in the machine's time zone. */
export function clockTime(at: number): string {
  const [weekday, month, day, , time = ''] = new Date(at).toString().split(' ');
  return `${weekday} ${Number(day)} ${month} ${time.slice(0, 5)}`;
}
