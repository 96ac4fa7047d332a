import { join } from 'node:path';
import { type Command, parse } from 'unbash';
import { isWithin } from '../../core/paths.ts';
import type { AttemptFolder } from '../../protocol/attempt-folder.ts';
import { simpleCommands } from '../shell-line.ts';
import { textAt } from '../table.ts';
import type { Grants, Terms, Wish } from './terms.ts';

/** The other CLIs run these unasked by themselves. None has an option that writes or starts a program. */
const LOOKS = ['ls', 'cat', 'head', 'tail', 'wc', 'grep', 'pwd', 'echo', 'true'];

/** The parts of a line that run nothing but its own commands. */
const PLAIN =
  /^(Script|Statement|AndOr|Pipeline|Command|Word|Literal|(Single|Double)Quoted|SimpleExpansion|FileDescriptor|HereDoc\w*)$/;
const HARMLESS = /^(>&[12]|&?>\/dev\/null)$/;

/** Judges by the grants, for a CLI whose own rules cannot hold them. */
export function isGranted(wish: Wish, { grants, checkout }: Terms, folder: AttemptFolder): boolean {
  if (!grants) return false;
  if (wish.kind === 'command') return isGrantedLine(wish.line.trim(), grants);
  if (wish.kind !== 'file') return false;
  return wish.paths.every((path) =>
    wish.use === 'write'
      ? isWithin(path, checkout) && !isWithin(path, join(checkout, '.git'))
      : isWithin(path, checkout) || isWithin(path, folder.dir),
  );
}

function isGrantedLine(line: string, { prefixes, exact }: Grants): boolean {
  const isListed = (command: Command): boolean => {
    const text = line.slice(command.pos, command.end);
    return (
      exact.includes(text) || prefixes.some((it) => `${text} `.startsWith(`${it} `)) || onlyLooks(command)
    );
  };
  const commands = simpleCommands(line);
  return exact.includes(line) || (commands.length > 0 && isPlain(line) && commands.every(isListed));
}

/** Without a variable, a brace or a way up, its arguments name nothing outside the checkout. */
const onlyLooks = ({ name, prefix, args }: Command): boolean =>
  LOOKS.includes(name?.text ?? '') &&
  prefix.length === 0 &&
  args.every(({ value }) => typeof value === 'string' && !/^[/~]|^-.*\/|\.\.|[${]/.test(value));

/** Some parts of a word are parsed only when they are asked for, and to write it as JSON asks for all. */
function isPlain(line: string): boolean {
  let plain = true;
  JSON.stringify(parse(line), (key, node) => {
    const type = textAt(node, 'type');
    if (type === 'Redirect') plain &&= HARMLESS.test(`${node.operator}${textAt(node, 'target', 'text')}`);
    else if ((key === 'errors' && node) || (type && !PLAIN.test(type))) plain = false;
    return node;
  });
  return plain;
}
