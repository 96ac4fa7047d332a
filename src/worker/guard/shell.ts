import { isAbsolute, resolve } from 'node:path';
import type { SyntaxNode } from 'unbash';

/** Stands for any part of a word that only running the command would reveal. It is a noncharacter, so no real word holds it. */
export const UNKNOWN = '\uffff';

export const isKnown = (word: string): boolean => !word.includes(UNKNOWN);

export type Worker = {
  checkout: string;
  env: Record<string, string | undefined>;
};

/** What is known of one shell process at one point of a script. */
export type Shell = {
  worker: Worker;
  cwd: string;
  pushed: string[];
  variables: Map<string, string>;
  functions: Map<string, SyntaxNode>;
  /** The text on standard input, where the script spells it out. */
  input: string;
  /** Whether a job was started with `&` and not yet waited for. */
  hasJob: boolean;
  /** Shared by every shell of the command line. */
  line: { steps: number };
};

export function newShell(worker: Worker, cwd: string): Shell {
  return {
    worker: { ...worker, checkout: resolve(worker.checkout) },
    cwd: resolve(cwd),
    pushed: [],
    // The hook's own OLDPWD says nothing about the agent's shell.
    variables: new Map([['OLDPWD', UNKNOWN]]),
    functions: new Map(),
    input: UNKNOWN,
    hasJob: false,
    line: { steps: 0 },
  };
}

export const subshell = (shell: Shell): Shell => ({
  ...shell,
  pushed: [...shell.pushed],
  variables: new Map(shell.variables),
  functions: new Map(shell.functions),
  hasJob: false,
});

export const variable = (shell: Shell, name: string): string | undefined =>
  name === 'PWD' ? shell.cwd : (shell.variables.get(name) ?? shell.worker.env[name]);

/** The absolute path that a word names, known as far as its first unknown part. */
export function pathOf(word: string, cwd: string): string {
  if (word.startsWith(UNKNOWN) || !(isAbsolute(word) || isKnown(cwd))) return UNKNOWN;
  const [known = '', ...rest] = word.split(UNKNOWN);
  return resolve(cwd, rest.length > 0 ? known + UNKNOWN : known);
}

export function setArguments(shell: Shell, words: string[]): void {
  for (let index = 0; index < 9; index++) shell.variables.set(String(index + 1), words[index] ?? '');
}
