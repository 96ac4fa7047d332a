import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import type * as z from 'zod';
import { configSchema, type SavedConfig } from '../core/config.ts';
import { isTable } from '../core/config-change.ts';
import { type Layer, overlay } from '../core/config-layers.ts';
import { badInput, type Problem } from '../core/problem.ts';
import { oneLine } from '../core/text.ts';
import { type Fault, faultOfIssue, faultsOfMeaning } from './faults.ts';

const SYNTAX: Record<string, string> = {
  InvalidSymbol:
    'this is not JSON; write a plain number, true, false, null, or text in straight double quotes',
  PropertyNameExpected: 'a key in double quotes is missing',
  ValueExpected: 'a value is missing',
  ColonExpected: 'a colon is missing',
  CommaExpected: 'a comma is missing before this',
  CloseBraceExpected: 'a closing } is missing',
  CloseBracketExpected: 'a closing ] is missing',
  EndOfFileExpected: 'there is more after the closing }',
  UnexpectedEndOfString: 'a closing quote is missing',
  InvalidEscapeCharacter: 'a backslash in text must be written twice',
};

/** Reads the text of panefleet.json, over what its user has set for all repositories. */
export const parseConfig = (text: string, user: Layer = {}): SavedConfig =>
  parseLayer(text, { name: 'panefleet.json', schema: configSchema, under: user }).config;

type Reading<Parsed> = { name: string; schema: z.ZodType<Parsed>; under: Layer };

/** Comments and trailing commas are fine. */
export function parseLayer<Parsed extends SavedConfig>(
  text: string,
  { name, schema, under }: Reading<Parsed>,
): { layer: Layer; config: Parsed } {
  const problemAt = (offset: number, message: string): Problem => {
    const lines = text.slice(0, offset).split(/\r\n?|\n/);
    return badInput(
      `${name}, line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}: ${oneLine(message)}`,
    );
  };
  const errors: ParseError[] = [];
  const tree = parseNested(text, name, errors);
  const [error] = errors;
  if (error) {
    const fault = SYNTAX[printParseErrorCode(error.error)] ?? 'this is not JSON';
    throw problemAt(error.offset, `${fault}. Mend it and save again.`);
  }
  if (!tree) throw problemAt(0, 'the file is empty. Write {} for the defaults, or delete it.');
  const twice = repeatedKey(tree);
  if (twice) throw problemAt(twice.offset, `"${twice.value}" is given twice, which is ambiguous. Keep one.`);

  const layer: Layer = getNodeValue(tree);
  const result = schema.safeParse(isTable(layer) ? overlay(under, layer) : layer, { reportInput: true });
  const located = ({ path, message }: Fault): Problem => {
    const node = findNodeAtLocation(tree, path) ?? findNodeAtLocation(tree, path.slice(0, -1)) ?? tree;
    return problemAt((node.parent?.type === 'property' ? node.parent : node).offset, message);
  };
  if (!result.success) {
    // A misspelt key explains the missing one beside it.
    const issues = result.error.issues;
    const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0];
    throw issue ? located(faultOfIssue(issue)) : result.error;
  }
  const [fault] = faultsOfMeaning(result.data);
  if (fault) throw located(fault);
  return { layer, config: result.data };
}

function parseNested(text: string, name: string, errors: ParseError[]): Node | undefined {
  try {
    return parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  } catch {
    throw badInput(`${name} is nested too deeply to be a config. Check that it is the right file.`);
  }
}

function repeatedKey(tree: Node): Node | undefined {
  const nodes = [tree];
  for (const node of nodes) {
    const keys = new Set<string>();
    for (const child of node.children ?? []) {
      const key = child.type === 'property' ? child.children?.[0] : undefined;
      if (key && keys.has(key.value)) return key;
      if (key) keys.add(key.value);
      nodes.push(child);
    }
  }
  return undefined;
}
