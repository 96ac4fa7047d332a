import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { applyEdits, type JSONPath, modify, parse } from 'jsonc-parser';
import type { CheckLines } from '../core/check-lines.ts';
import { replaceFile } from '../files/replace.ts';
import { configFile } from './read.ts';

/** Sets these keys in panefleet.json. */
export function writeLines(root: string, { setup, checks }: CheckLines): void {
  for (const [key, lines] of Object.entries({ setup, checks }))
    if (lines.length > 0) edit(root, () => [[key], lines]);
}

export function addToList(root: string, [key, inner]: [string, string?], entry: string): void {
  edit(root, (saved) => {
    const path = inner ? [key, inner] : [key];
    const entries: string[] = (inner ? saved[key]?.[inner] : saved[key]) ?? [];
    // `"sandbox": true` has no lists yet.
    if (inner && saved[key] === true) return [[key], { [inner]: [entry] }];
    return entries.length === 0 || entries.includes(entry)
      ? [path, [...new Set([...entries, entry])]]
      : [[...path, -1], entry];
  });
}

/** Its comments and all else stay as they are. */
function edit(
  root: string,
  change: (saved: ReturnType<typeof parse>) => [path: JSONPath, value: unknown],
): void {
  const isThere = existsSync(configFile(root));
  const file = isThere ? realpathSync(configFile(root)) : configFile(root);
  const text = isThere ? new TextDecoder().decode(readFileSync(file)) : '{}\n';
  replaceFile(
    file,
    applyEdits(
      text,
      modify(text, ...change(parse(text) ?? {}), { formattingOptions: { insertSpaces: true, tabSize: 2 } }),
    ),
  );
}
