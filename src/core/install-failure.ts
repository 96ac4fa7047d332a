import { oneLine } from './text.ts';

const NPM = /^npm (error|ERR!) ?/;
const NPM_FIELD =
  /^((code|errno|syscall|path|signal|workspace|location) |command failed$|A complete log|Log files were)/;

/**
 * The cause in the output of an install that failed, if a package manager had the last word. Theirs is a pointer to
 * a log or a manual, often after pages of usage. It holds no time, so that equal failures read alike.
 */
export function installFailureIn(output: string): string | undefined {
  const lines = output
    .trim()
    .split('\n')
    .map((line) => line.trim());
  const last = lines.at(-1) ?? '';
  if (lines.slice(-2).some((line) => NPM.test(line))) return npmCause(lines);
  if (/^info Visit https:\/\/yarnpkg/.test(last)) return lines.find((line) => /^error /.test(line));
  if (/YN0000.*Failed with errors/.test(last)) return lines.findLast((line) => /YN0(?!000)\d{3}:/.test(line));
  return lines.slice(-30).find((line) => line.startsWith('ERR_PNPM_'));
}

function npmCause(lines: string[]): string | undefined {
  const said = lines.flatMap((line) => (NPM.test(line) ? line.replace(NPM, '') : []));
  const usage = said.findIndex((line) => /^(Clean install a project|Usage:)/.test(line));
  const words = (usage < 0 ? said : said.slice(0, usage)).filter((line) => line && !NPM_FIELD.test(line));
  // A script's own error comes before npm's, or after the command that npm quotes.
  const thrown = [...lines.filter((line) => !NPM.test(line)).slice(-30), ...words].findLast((line) =>
    /^\w*error\b/i.test(line),
  );
  const missing = words.filter((line) => /^(Missing|Invalid): /.test(line));
  const cause =
    missing.length > 0
      ? ['the lockfile is out of date.', ...missing]
      : words[0]?.startsWith('command ') && thrown
        ? [thrown]
        : words;
  return oneLine(cause.slice(0, 4).join(' '), 300) || undefined;
}
