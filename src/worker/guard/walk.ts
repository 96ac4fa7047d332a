import {
  type AndOr,
  type Command,
  type For,
  forEachChild,
  type Pipeline,
  parse,
  type SyntaxNode,
} from 'unbash';
import { refused } from '../../core/problem.ts';
import { runBuiltin } from './builtins.ts';
import { expand, expandWhole, inputOf, wordsOf } from './expand.ts';
import { checkWrite } from './places.ts';
import { judgeProgram } from './program.ts';
import { BACKGROUND_REFUSAL } from './rules.ts';
import { type Shell, setArguments, subshell, UNKNOWN } from './shell.ts';

/** Past this many commands, loops are no longer unrolled and calls no longer followed. */
const MOST_STEPS = 500;

/** Follows a script as a shell of its own would run it, and throws at the first command to refuse. */
export function judgeScript(source: string, parent: Shell): void {
  inSubshell(parent, (shell) => walkSource(source, shell));
}

function inSubshell(parent: Shell, run: (shell: Shell) => void): void {
  const shell = subshell(parent);
  run(shell);
  if (shell.hasJob) throw refused(`This has \`&\` with no \`wait\` after it. ${BACKGROUND_REFUSAL}`);
}

function walkSource(source: string, shell: Shell): void {
  const script = parse(source);
  const soundUntil = script.errors?.[0]?.pos ?? Infinity;
  for (const statement of script.commands) if (statement.end <= soundUntil) walk(statement, shell);
}

function walk(node: SyntaxNode, shell: Shell): void {
  const children = (within: Shell) => forEachChild(node, (child) => walk(child, within));
  switch (node.type) {
    case 'Statement':
      if (node.background) inSubshell(shell, children);
      else children(shell);
      shell.hasJob ||= node.background === true;
      break;
    case 'Coproc':
      inSubshell(shell, children);
      shell.hasJob = true;
      break;
    case 'Subshell':
    case 'Script':
      inSubshell(shell, children);
      break;
    case 'Pipeline':
      walkPipeline(node, shell);
      break;
    case 'AndOr':
      walkAndOr(node, shell);
      break;
    case 'If':
    case 'Elif':
    case 'Case':
    case 'While':
      forEachChild(node, (child) => {
        const always = 'clause' in node && child === node.clause;
        if (always) walk(child, shell);
        else perhaps(child, shell);
      });
      break;
    case 'For':
      walkFor(node, shell);
      break;
    case 'Function':
      shell.functions.set(node.name.value, node.body);
      break;
    case 'Redirected':
      for (const redirect of node.redirects) walk(redirect, shell);
      walk(node.command, shell);
      break;
    case 'Redirect':
      children(shell);
      for (const target of node.target && node.operator.includes('>') ? expand(node.target, shell) : []) {
        const isDescriptor = node.operator === '>&' && /^\d*-?$/.test(target);
        if (!isDescriptor) checkWrite(target, shell, 'A redirection');
      }
      break;
    case 'Command':
      children(shell);
      walkCommand(node, shell);
      break;
    default:
      children(shell);
  }
}

/** Code that may or may not run: it is judged, and whatever it changes is unknown afterwards. */
function perhaps(node: SyntaxNode, shell: Shell): void {
  const after = { ...subshell(shell), hasJob: shell.hasJob, functions: shell.functions };
  walk(node, after);
  shell.hasJob = after.hasJob;
  if (after.cwd !== shell.cwd) shell.cwd = UNKNOWN;
  for (const [name, value] of after.variables) {
    if (shell.variables.get(name) !== value) shell.variables.set(name, UNKNOWN);
  }
}

function walkAndOr({ commands, operators }: AndOr, shell: Shell): void {
  for (const [index, command] of commands.entries()) {
    if (operators[index - 1] === '||') perhaps(command, shell);
    else walk(command, shell);
  }
}

function walkPipeline({ commands }: Pipeline, shell: Shell): void {
  let input = shell.input;
  for (const command of commands) {
    if (commands.length === 1) walk(command, shell);
    else inSubshell({ ...shell, input }, (inner) => walk(command, inner));
    input = command.type === 'Command' ? printedBy(command, shell) : UNKNOWN;
  }
}

function printedBy(command: Command, shell: Shell): string {
  const [name, ...args] = wordsOf(command, shell);
  if (name === 'echo') return args.join(' ');
  return (name === 'cat' && args.length === 0 && inputOf(command.redirects, shell)) || UNKNOWN;
}

function walkFor({ name, wordlist, body }: For, shell: Shell): void {
  for (const word of wordlist ?? []) walk(word, shell);
  for (const value of wordlist?.flatMap((word) => expand(word, shell)) ?? [UNKNOWN]) {
    const isLast = shell.line.steps > MOST_STEPS;
    shell.variables.set(name.value, isLast ? UNKNOWN : value);
    walk(body, shell);
    if (isLast) break;
  }
}

function walkCommand(command: Command, shell: Shell): void {
  shell.line.steps++;
  const words = wordsOf(command, shell);
  const [name = '', ...args] = words;
  const own = words.length === 0 ? shell : subshell(shell);
  own.input = inputOf(command.redirects, shell) ?? shell.input;
  for (const item of command.prefix) {
    if (item.type !== 'Assignment') continue;
    const { value, append, index } = item;
    own.variables.set(
      item.name,
      value.type === 'Word' && !append && !index ? expandWhole(value, own) : UNKNOWN,
    );
  }
  const body = shell.functions.get(name);
  if (body) call(name, body, args, shell);
  else if (name === 'eval') walkSource(args.join(' '), shell);
  else if (name === 'trap') judgeScript(args[0] ?? '', shell);
  else if (!runBuiltin(words, shell)) judgeProgram(words, own, judgeScript);
}

function call(name: string, body: SyntaxNode, args: string[], shell: Shell): void {
  if (shell.line.steps > MOST_STEPS) return;
  shell.functions.delete(name);
  setArguments(shell, args);
  walk(body, shell);
  setArguments(shell, Array(9).fill(UNKNOWN));
  shell.functions.set(name, body);
}
