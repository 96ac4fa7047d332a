import { findNodeAtLocation, getNodeValue, type JSONPath, type ParseError, parseTree } from 'jsonc-parser';
import * as z from 'zod';
import { badInput } from '../core/problem.ts';
import { oneLine } from '../core/text.ts';

export type Json = {
  value: unknown;
  /** The file and line of what is at that path. */
  at(path: JSONPath): string;
  /** The value at a path, or an error that names the line of what does not fit. */
  as<Value>(schema: z.ZodType<Value>, path?: string[]): Value;
};

/** Comments and trailing commas are fine. */
export function parseJson(text: string, name: string, firstLine = 1): Json {
  const starts = [...text.matchAll(/\n/g)].map(({ index }) => index + 1);
  const place = (offset: number) => `${name}:${firstLine + countUpTo(starts, offset)}`;
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true });
  if (!tree || errors[0]) {
    const offset = errors[0]?.offset ?? 0;
    const near = oneLine(text.slice(offset, offset + 200), 30);
    throw badInput(
      `${place(offset)}: this is not JSON, ${near ? `at ${near}` : 'as it ends too soon'}.\nMend it and import again.`,
    );
  }
  const value: unknown = getNodeValue(tree);
  const at = (path: JSONPath): string => {
    const node = findNodeAtLocation(tree, path);
    return node ? place(node.offset) : at(path.slice(0, -1));
  };
  return {
    value,
    at,
    as(schema, path = []) {
      const parsed = schema.safeParse(path.reduce((inner, key) => fieldOf(inner, key), value));
      if (parsed.success) return parsed.data;
      const [issue] = parsed.error.issues;
      const whole = [...path, ...((issue?.path ?? []) as JSONPath)];
      const key = issue?.code === 'unrecognized_keys' ? issue.keys.slice(0, 1) : [];
      const fault = oneLine([whole.join('.'), issue?.message].filter(Boolean).join(': '), 300);
      throw badInput(`${at([...whole, ...key])}: ${fault}.\nMend it and import again.`);
    },
  };
}

export const fieldOf = (value: unknown, key: string): unknown =>
  typeof value === 'object' && value !== null ? (value as Record<string, unknown>)[key] : undefined;

/** Trackers write ids as numbers or as text, and leave out what is empty or make it `null`. */
export const idField = z.union([z.string().min(1), z.number()], 'must be an id').transform(String);
export const wordsField = z.string().nullish();
export const listField = <Item extends z.ZodType>(item: Item) =>
  z
    .array(item)
    .nullish()
    .transform((items) => items ?? []);

function countUpTo(sorted: number[], most: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((sorted[middle] ?? 0) <= most) low = middle + 1;
    else high = middle;
  }
  return low;
}
