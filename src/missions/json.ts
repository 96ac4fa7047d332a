import { findNodeAtLocation, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import type * as z from 'zod';
import { badInput, type Problem } from '../core/problem.ts';
import { oneLine } from '../core/text.ts';

/** `line` is the line of the file on which the JSON begins. */
type Source = { path: string; line: number; advice: string };

/** Reads a JSON object, keeping its unknown fields and its order. A fault is named with its file and line. */
export function parseJson<Value extends object>(
  text: string,
  schema: z.ZodType<Value>,
  source: Source,
): Value {
  const fault = (offset: number, what: string): Problem => {
    const line = source.line + text.trimEnd().slice(0, offset).split('\n').length - 1;
    return badInput(`${source.path}:${line}: ${oneLine(what, 200)}. ${source.advice}`);
  };
  let raw: object;
  try {
    raw = JSON.parse(text);
  } catch {
    // JSON.parse does not always say where.
    const [error] = locate(text).errors;
    const words = error
      ? printParseErrorCode(error.error)
          .replace(/\B[A-Z]/g, ' $&')
          .toLowerCase()
      : 'unreadable';
    throw fault(error?.offset ?? 0, `not valid JSON (${words})`);
  }
  const { data, error } = schema.safeParse(raw, {
    error: (issue) => (issue.input === undefined ? 'is missing' : undefined),
  });
  if (data) return { ...raw, ...data };
  const [issue] = error?.issues ?? [];
  const path = (issue?.path ?? []) as (string | number)[];
  const { tree } = locate(text);
  const node = tree && (findNodeAtLocation(tree, path) ?? findNodeAtLocation(tree, path.slice(0, -1)));
  const message = issue?.message.replace(/^Invalid \w+: /, '');
  throw fault(node?.offset ?? 0, path.length > 0 ? `"${path.join('.')}" ${message}` : `${message}`);
}

function locate(text: string): { tree: ReturnType<typeof parseTree>; errors: ParseError[] } {
  const errors: ParseError[] = [];
  try {
    return { tree: parseTree(text, errors, { disallowComments: true }), errors };
  } catch {
    // Nested deeper than the stack goes.
    return { tree: undefined, errors };
  }
}
