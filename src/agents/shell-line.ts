import { type Command, parse } from 'unbash';

/** The simple commands of a shell line, in order. Those inside a word, as in `$(…)`, are left out. */
export const simpleCommands = (line: string): Command[] => commandsIn(parse(line));

function commandsIn(node: unknown): Command[] {
  if (typeof node !== 'object' || node === null) return [];
  const type = 'type' in node && node.type;
  if (type === 'Command') return [node as Command];
  return type === 'Word' || type === 'Redirect' ? [] : Object.values(node).flatMap(commandsIn);
}
