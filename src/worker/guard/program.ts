import { basename, join } from 'node:path';
import { assign } from './builtins.ts';
import { checkDetaching } from './detaching.ts';
import { checkGh } from './gh.ts';
import { checkGit } from './git.ts';
import { readOptions } from './options.ts';
import { checkWrite } from './places.ts';
import { pathOf, type Shell, setArguments, subshell, UNKNOWN } from './shell.ts';
import { checkWriter } from './writers.ts';

type JudgeScript = (source: string, shell: Shell) => void;

const SHELLS = ['sh', 'bash', 'zsh', 'dash', 'ksh', 'ash'];

/** Programs that run their operands as a command: the options that take a value, and operands of their own. */
const WRAPPERS = new Map<string, { valued?: string; own?: number; chdir?: string; runsNothing?: string }>([
  ['env', { valued: '-u --unset -C --chdir', chdir: '-C --chdir' }],
  ['sudo', { valued: '-u --user -g --group -p -D --chdir', chdir: '-D --chdir', runsNothing: '-l' }],
  ['doas', { valued: '-u' }],
  ['command', { runsNothing: '-v -V' }],
  ['exec', { valued: '-a' }],
  ['time', { valued: '-f --format -o --output' }],
  ['timeout', { valued: '-s --signal -k --kill-after', own: 1 }],
  ['gtimeout', { valued: '-s --signal -k --kill-after', own: 1 }],
  ['nice', { valued: '-n --adjustment' }],
  ['ionice', { valued: '-c -n' }],
  ['stdbuf', { valued: '-i -o -e' }],
  ['flock', { valued: '-w --timeout -E', own: 1 }],
  ['caffeinate', { valued: '-t -w' }],
  ['busybox', {}],
  ['npx', { valued: '-p --package' }],
  ['xargs', { valued: '-I -J -n -P -L -d -a -E -s --max-args --max-procs --delimiter --arg-file' }],
]);

/** Judges one program with its arguments, and any command that it would run in turn. */
export function judgeProgram([path = '', ...args]: string[], shell: Shell, judgeScript: JudgeScript): void {
  const name = basename(path);
  const wrapper = WRAPPERS.get(name);
  if (args[0] === '--help' || args[0] === '--version') return;
  if (wrapper) {
    const options = readOptions(args, wrapper.valued, true);
    if (options.has(wrapper.runsNothing ?? '')) return;
    for (const folder of options.values(wrapper.chdir ?? '')) shell.cwd = pathOf(folder, shell.cwd);
    let command = options.operands.slice(wrapper.own);
    while (assign(command[0] ?? '', shell)) command.shift();
    if (name === 'flock' && command[0] === '-c') command.unshift('sh');
    if (name === 'xargs') command = withItems(command, options.values('-I -J')[0]);
    judgeProgram(command, shell, judgeScript);
  } else if (SHELLS.includes(name)) judgeShell(args, shell, judgeScript);
  else if (name === 'find') judgeFind(args, shell, judgeScript);
  else if (name === 'git') checkGit(args, shell);
  else if (name === 'gh') checkGh(args);
  else {
    checkDetaching(name, args);
    checkWriter(name, args, shell);
  }
}

const withItems = (command: string[], placeholder: string | undefined): string[] =>
  placeholder ? command.map((word) => word.replaceAll(placeholder, UNKNOWN)) : [...command, UNKNOWN];

function judgeShell(args: string[], shell: Shell, judgeScript: JudgeScript): void {
  const { has, operands } = readOptions(args, '-o -O --rcfile', true);
  if (has('-n')) return;
  if (has('-c')) {
    setArguments(shell, operands.slice(2));
    judgeScript(operands[0] ?? '', shell);
  } else if (has('-s') || operands.length === 0) judgeScript(shell.input, { ...shell, input: UNKNOWN });
}

function judgeFind(args: string[], shell: Shell, judgeScript: JudgeScript): void {
  const rest = ['-H', '-L', '-P'].includes(args[0] ?? '') ? args.slice(1) : args;
  const firstTest = rest.findIndex((arg) => arg.startsWith('-') || arg === '(' || arg === '!');
  const found = (firstTest > 0 ? rest.slice(0, firstTest) : ['.']).map((start) => join(start, '…'));
  for (const [index, arg] of rest.entries()) {
    if (arg === '-delete') for (const file of found) checkWrite(file, shell, '`find -delete`', 'name');
    if (arg !== '-exec' && arg !== '-execdir') continue;
    const end = rest.findIndex((word, at) => at > index && (word === ';' || word === '+'));
    const command = rest.slice(index + 1, end < 0 ? undefined : end);
    for (const file of found) {
      const words = command.map((word) => (word === '{}' ? file : word.replaceAll('{}', UNKNOWN)));
      judgeProgram(words, subshell(shell), judgeScript);
    }
  }
}
