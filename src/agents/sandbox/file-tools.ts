import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { refusalOf } from '../../core/sandbox/explain.ts';
import type { PathRule } from '../../core/sandbox/policy.ts';
import type { Env } from '../../core/words.ts';
import { realPath } from '../../git/layout.ts';
import type { AttemptFolder } from '../../protocol/attempt-folder.ts';
import { userFolders } from '../../sandbox/home.ts';
import { type Table, tableAt, textAt } from '../table.ts';

// A CLI's tools for files run in its own process, outside the sandbox. Its hook holds them to the same rules.

/** Matches their names in Claude Code and in OpenCode. */
export const FILE_TOOLS = '[Rr]ead|[Gg]rep|[Ww]rite|.*[Ee]dit|apply_patch';

const PATH_KEYS = ['file_path', 'filePath', 'notebook_path', 'path'];
const rulesFile = (folder: AttemptFolder): string => join(folder.agent, 'file-rules.json');

export function holdFileTools(folder: AttemptFolder, rules: PathRule[], env: Env): void {
  writeFileSync(rulesFile(folder), JSON.stringify({ rules, home: userFolders(env).home }), { mode: 0o600 });
}

/** Why the call of a file tool is refused, if it is. */
export function fileToolRefusal(folder: AttemptFolder, event: Table): string | null {
  const tool = textAt(event, 'tool_name') ?? '';
  if (!new RegExp(`^(${FILE_TOOLS})$`).test(tool) || !existsSync(rulesFile(folder))) return null;
  const { rules, home }: { rules: PathRule[]; home: string } = JSON.parse(
    readFileSync(rulesFile(folder), 'utf8'),
  );
  const input = tableAt(event, 'tool_input');
  const patched = textAt(input, 'patchText')?.match(/(?<=^\s*\*\*\* (?:\w+ File|Move to):).+/gm) ?? [];
  const use = /read/i.test(tool) ? 'read' : /grep/i.test(tool) ? 'search' : 'write';
  return (
    [...PATH_KEYS.flatMap((key) => textAt(input, key) ?? []), ...patched]
      .map((name) =>
        realPath(
          resolve(
            textAt(event, 'cwd') ?? '',
            name.trim().replace(/^~(?=\/|$)/, () => home),
          ),
        ),
      )
      .map((path) => refusalOf(use, path, rules, home))
      .find(Boolean) ?? null
  );
}
