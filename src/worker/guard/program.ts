import { basename } from 'node:path';
import { checkDetaching } from './detaching.ts';
import { checkGh } from './gh.ts';
import { checkGit } from './git.ts';
import { readOptions } from './options.ts';

const SHELLS = ['sh', 'bash', 'zsh', 'dash', 'ksh', 'ash'];

/** Programs that run their operands as a command: the options that take a value, and operands of their own. */
const WRAPPERS = new Map<string, { valued?: string; own?: number; runsNothing?: string }>([
  ['env', { valued: '-u --unset -C --chdir' }],
  ['sudo', { valued: '-u --user -g --group -p -D --chdir', runsNothing: '-l' }],
  ['command', { runsNothing: '-v -V' }],
  ['exec', { valued: '-a' }],
  ['time', { valued: '-f --format -o --output' }],
  ['timeout', { valued: '-s --signal -k --kill-after', own: 1 }],
  ['nice', { valued: '-n --adjustment' }],
  ['npx', { valued: '-p --package' }],
]);

/** Judges one program with its arguments and its here-document, and any command that it would run in turn. */
export function judgeProgram(
  [path = '', ...args]: string[],
  input: string,
  judgeScript: (source: string) => void,
): void {
  const name = basename(path);
  const wrapper = WRAPPERS.get(name);
  if (args[0] === '--help' || args[0] === '--version') return;
  if (wrapper) {
    const { has, operands } = readOptions(args, wrapper.valued, true);
    const command = operands.slice(wrapper.own);
    while (command[0]?.includes('=')) command.shift();
    if (!has(wrapper.runsNothing ?? '')) judgeProgram(command, input, judgeScript);
  } else if (SHELLS.includes(name)) {
    const { has, operands } = readOptions(args, '-o -O --rcfile', true);
    if (!has('-n')) judgeScript(has('-c') ? (operands[0] ?? '') : operands.length === 0 ? input : '');
  } else if (name === 'git') checkGit(args);
  else if (name === 'gh') checkGh(args);
  else checkDetaching(name, args);
}
