import { existsSync, realpathSync, statSync } from 'node:fs';
import { join, relative } from 'node:path';
import { type Problem, refused } from '../core/problem.ts';
import { oneLine } from '../core/text.ts';
import { ASIDE } from './folder.ts';
import { readManifest } from './manifest.ts';

const FORMS =
  'Allowed: `npm run <script>`, `node tests/<file>` and `node scripts/<file>`, ending in .mjs or .js.';

// No word holds anything that means something to a shell, or begins like an option.
const WORD = /^[\p{L}\p{N}_@][\p{L}\p{M}\p{N}_@:.+/-]*$/u;

/** The argument list for a contract's verification command in this checkout. Refuses any other command. */
export function allowedArguments(checkout: string, command: string): string[] {
  const words = allowedForm(command);
  const [program, first = '', second = ''] = words;

  if (program === 'npm') {
    const script = readManifest(checkout)?.scripts.get(second);
    if (typeof script !== 'string' || !script.trim()) {
      throw refusal(
        command,
        `names a script that package.json does not have. Add "${second}" to its scripts.`,
      );
    }
    return words;
  }
  const file = join(checkout, first);
  if (!existsSync(file) || !statSync(file).isFile())
    throw refusal(command, 'names a file that does not exist. Add it.');
  // What lies in these folders could change without making the tree dirty.
  const [top = ''] = relative(realpathSync(checkout), realpathSync(file)).split('/');
  if (['..', '.git', ...ASIDE].includes(top)) {
    throw refusal(command, "follows a link out of the repository's own files. Put the file itself there.");
  }
  return words;
}

/** Rules on every command before any runs. */
export function allowedCommands(checkout: string, commands: string[]): { cmd: string; argv: string[] }[] {
  if (commands.length === 0)
    throw refused(`The mission has no verification command, so nothing can show it done. ${FORMS}`);
  return commands.map((cmd) => ({ cmd, argv: allowedArguments(checkout, cmd) }));
}

/** The words of a command that some checkout could allow. What it names need not exist yet. */
export function allowedForm(command: string): string[] {
  const words = command.trim().split(/ +/);
  const [program, first = ''] = words;
  const isScript = program === 'npm' && first === 'run' && words.length === 3;
  const isFile =
    program === 'node' &&
    words.length === 2 &&
    /^(tests|scripts)\/.+\.m?js$/.test(first) &&
    !first.split('/').includes('..');
  if ((isScript || isFile) && words.every((word) => WORD.test(word))) return words;
  throw refusal(command, `is not an allowed verification command. ${FORMS}`);
}

const refusal = (command: string, why: string): Problem => refused(`\`${oneLine(command, 200)}\` ${why}`);
