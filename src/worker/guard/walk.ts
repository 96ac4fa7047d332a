import { type Command, forEachChild, parse, type SyntaxNode } from 'unbash';
import { refused } from '../../core/problem.ts';
import { judgeProgram } from './program.ts';
import { BACKGROUND_REFUSAL } from './rules.ts';

/** Whether a shell has started a job with `&`, and not yet waited for it. */
type Shell = { hasJob: boolean };

/** Reads a script as a shell of its own would run it, and throws at the first command to refuse. */
export const judgeScript = (source: string): void => inSubshell((shell) => walkSource(source, shell));

function inSubshell(run: (shell: Shell) => void): void {
  const shell = { hasJob: false };
  run(shell);
  if (shell.hasJob) throw refused(`This has \`&\` with no \`wait\` after it. ${BACKGROUND_REFUSAL}`);
}

function walkSource(source: string, shell: Shell): void {
  const script = parse(source);
  const soundUntil = script.errors?.[0]?.pos ?? Infinity;
  for (const statement of script.commands) if (statement.end <= soundUntil) walk(statement, shell);
}

function walk(node: SyntaxNode, shell: Shell): void {
  const isJob = node.type === 'Coproc' || (node.type === 'Statement' && node.background === true);
  const children = (within: Shell) => forEachChild(node, (child) => walk(child, within));
  if (isJob || node.type === 'Subshell' || node.type === 'Script') inSubshell(children);
  else children(shell);
  shell.hasJob ||= isJob;
  if (node.type === 'Command') walkCommand(node, shell);
}

function walkCommand({ name, args, redirects }: Command, shell: Shell): void {
  const words = [name?.value ?? '', ...args.map((arg) => (arg.type === 'Word' ? arg.value : ''))];
  const input = redirects.find((redirect) => redirect.type === 'HereDoc')?.body.text ?? '';
  if (words[0] === 'wait') shell.hasJob = false;
  else if (words[0] === 'eval') walkSource(words.slice(1).join(' '), shell);
  else judgeProgram(words, input, judgeScript);
}
