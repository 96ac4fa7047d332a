import { readOptions } from './options.ts';
import { isKnown, pathOf, type Shell, UNKNOWN, variable } from './shell.ts';

/** Applies a builtin that changes the shell itself. Says whether the command was one. */
export function runBuiltin([name, ...args]: string[], shell: Shell): boolean {
  const { operands } = readOptions(args);
  switch (name) {
    case 'builtin':
    case 'command':
      return runBuiltin(args, shell);
    case 'cd':
      moveTo(
        operands[0] === '-' ? variable(shell, 'OLDPWD') : (operands[0] ?? variable(shell, 'HOME')),
        shell,
      );
      return true;
    case 'pushd':
      shell.pushed.push(shell.cwd);
      moveTo(operands[0]?.startsWith('+') ? UNKNOWN : operands[0], shell);
      return true;
    case 'popd':
      moveTo(shell.pushed.pop(), shell);
      return true;
    case 'wait':
      shell.hasJob = false;
      return true;
    case 'export':
    case 'declare':
    case 'local':
    case 'readonly':
    case 'typeset':
      for (const word of operands) assign(word, shell);
      return true;
    case 'read':
    case 'unset':
      for (const word of operands) shell.variables.set(word, UNKNOWN);
      return true;
    default:
      return false;
  }
}

/** Takes a `NAME=value` word. Says whether it was one. */
export function assign(word: string, shell: Shell): boolean {
  const equals = word.indexOf('=');
  if (equals > 0) shell.variables.set(word.slice(0, equals), word.slice(equals + 1));
  return equals > 0;
}

function moveTo(folder: string | undefined, shell: Shell): void {
  const path = pathOf(folder ?? UNKNOWN, shell.cwd);
  shell.variables.set('OLDPWD', shell.cwd);
  shell.cwd = isKnown(path) ? path : UNKNOWN;
}
