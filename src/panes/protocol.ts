/** A tmux command and its arguments, each exactly as tmux should receive it. */
export type Command = string[];

export type Reply = { ok: boolean; text: string };

/** One line for tmux's parser. tmux runs its commands with nothing in between, and stops at an error. */
export const commandLine = (commands: Command[]): string =>
  commands.map((command) => command.map(quote).join(' ')).join(' ; ');

/** Feed it control-mode output in pieces of any size. It skips notifications and tmux's own replies. */
export function replyParser(onReply: (reply: Reply) => void): (chunk: string) => void {
  let partial = '';
  let guard: string | undefined;
  let body: string[] = [];
  return (chunk) => {
    const lines = chunk.split('\n');
    lines[0] = partial + lines[0];
    partial = lines.pop() ?? '';
    for (const line of lines) {
      if (guard === undefined) {
        if (line.startsWith('%begin ')) guard = line.slice('%begin '.length);
        // A screen may show `%end` too: only the one with this reply's time and number ends it.
      } else if (line[0] === '%' && (line === `%end ${guard}` || line === `%error ${guard}`)) {
        if (guard.endsWith(' 1')) onReply({ ok: line.startsWith('%end'), text: body.join('\n') });
        guard = undefined;
        body = [];
      } else body.push(line);
    }
  };
}

const C_ESCAPES: Record<string, string> = { t: '\t', r: '\r', a: '\x07', b: '\b', f: '\f', v: '\v' };

/** Up to tmux 3.3a, `show-buffer` writes control characters and backslashes as C escapes. */
export const unescapeBuffer = (text: string): string =>
  text.replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
    code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (C_ESCAPES[code] ?? code),
  );

/** Octal escapes carry any byte past tmux's `$`, `~`, `#`, `;` and line handling. */
function quote(word: string): string {
  if (/^[\w-]+$/.test(word)) return word;
  if (word.includes('\0')) throw new Error('A NUL character cannot be passed to a program.');
  const octal = (byte: number): string => `\\${byte.toString(8).padStart(3, '0')}`;
  return `"${word.replace(/[^ -}]+|["$\\]/g, (text) => Array.from(Buffer.from(text), octal).join(''))}"`;
}
