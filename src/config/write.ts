import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { applyEdits, modify } from 'jsonc-parser';
import type { CheckLines } from '../core/config.ts';
import { replaceFile } from '../files/replace.ts';
import { configFile } from './read.ts';

/** Sets these keys in panefleet.json, and leaves its comments and all else as they are. */
export function writeLines(root: string, { setup, checks }: CheckLines): void {
  const isThere = existsSync(configFile(root));
  const file = isThere ? realpathSync(configFile(root)) : configFile(root);
  let text = isThere ? new TextDecoder().decode(readFileSync(file)) : '{}\n';
  for (const [key, lines] of Object.entries({ setup, checks }).filter(([, each]) => each.length > 0))
    text = applyEdits(
      text,
      modify(text, [key], lines, { formattingOptions: { insertSpaces: true, tabSize: 2 } }),
    );
  replaceFile(file, text);
}
