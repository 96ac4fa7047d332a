import type { Wish } from './terms.ts';

// A CLI that runs without our hooks says what it wants only on its screen. Each pattern is held to the
// dialog's own first or last line, which no command or diff between them can imitate.

export function claudeWish(dialog: string): Wish | null {
  return command(
    /^Bash command\n[^╌]*╌+\n([\s\S]*)\n╌+\n[^╌]*Do you want to proceed\?$/.exec(subjectOf(dialog))?.[1],
  );
}

export function codexWish(dialog: string): Wish | null {
  const subject = subjectOf(dialog);
  const [, server, name] =
    /^(?:Field \S+\n+)?Allow the (\S+) MCP server to run tool "([^"]+)"\?/.exec(subject) ?? [];
  if (name) return { kind: 'tool', tool: `mcp__${server}__${name}` };
  if (subject.startsWith('Would you like to make the following edits?')) {
    const paths = subject.match(/(?<=^Destination: *\n?)\/.*/gm);
    return paths && { kind: 'file', tool: 'Edit', use: 'write', paths };
  }
  return command(/^Would you like to run the following command\?[\s\S]*?\n\$ ([\s\S]*)$/.exec(subject)?.[1]);
}

export function geminiWish(dialog: string): Wish | null {
  const subject = subjectOf(dialog);
  const [, name, server] =
    /\nAllow execution of MCP tool\s+"([^"]+)"\s+from\s+server\s+"([^"]+)"\?$/.exec(subject) ?? [];
  if (name) return { kind: 'tool', tool: `mcp_${server}_${name}` };
  // Its tools for files keep to its workspace by themselves.
  if (subject.endsWith('\nApply this change?'))
    return { kind: 'file', tool: 'Edit', use: 'write', paths: [] };
  if (/\nAllow execution of \[Shell\]\?$/.test(subject))
    return command(/╭─+╮\n([\s\S]*)\n╰─+╯/.exec(subject)?.[1]);
  const tool = /^\? +(\w+)[\s\S]*\nDo you want to proceed\?$/m.exec(subject)?.[1];
  return tool ? { kind: 'tool', tool } : null;
}

/** What is above options that begin with a yes, without frames and margins. */
function subjectOf(dialog: string): string {
  const lines = dialog.split('\n').map((line) => line.replace(/^[ │]+|[ │]+$/g, ''));
  const first = lines.findLastIndex((line) => /^(?:[❯›●] +)?1\. /.test(line));
  return /1\. (?:Yes|Allow)\b/.test(lines[first] ?? '') ? lines.slice(0, first).join('\n').trim() : '';
}

const LEFT_OUT = /^\[?(?:…|\.\.\.) .*\b(?:lines?|hidden)\b/m;

const command = (line: string | undefined): Wish | null =>
  line ? { kind: 'command', tool: 'Bash', line: line.trim(), isCut: LEFT_OUT.test(line) } : null;
