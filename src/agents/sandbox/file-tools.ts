import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isWithin } from '../../core/paths.ts';
import { pathRefusal, refusalText } from '../../core/sandbox/explain.ts';
import { type PathRule, pathsWith } from '../../core/sandbox/policy.ts';
import type { Env } from '../../core/words.ts';
import { type AttemptFolder, spool } from '../../protocol/attempt-folder.ts';
import { userFolders } from '../../sandbox/home.ts';
import { wishOf } from '../permissions/wish.ts';
import type { Table } from '../table.ts';

// A CLI's tools for files run in its own process, outside the sandbox. Its hook holds them to the same rules.

const rulesFile = (folder: AttemptFolder): string => join(folder.agent, 'file-rules.json');

export function holdFileTools(folder: AttemptFolder, rules: PathRule[], env: Env): void {
  writeFileSync(rulesFile(folder), JSON.stringify({ rules, home: userFolders(env).home }), { mode: 0o600 });
}

/** Why the call of a file tool is refused, if it is. */
export function fileToolRefusal(folder: AttemptFolder, event: Table): string | null {
  if (!existsSync(rulesFile(folder))) return null;
  const { rules, home }: { rules: PathRule[]; home: string } = JSON.parse(
    readFileSync(rulesFile(folder), 'utf8'),
  );
  const wish = wishOf(event, home);
  if (wish.kind !== 'file') return null;
  const refusal = wish.paths.map((path) => pathRefusal(wish.use, path, rules, home)).find(Boolean);
  if (refusal) {
    try {
      spool(folder, { kind: 'refused', refusal });
    } catch {
      // The refusal stands even if nobody hears of it.
    }
    return refusalText(refusal);
  }
  const holdsHidden = (path: string) => pathsWith(rules, 'hide').some((hidden) => isWithin(hidden, path));
  return wish.use === 'search' && wish.paths.some(holdsHidden)
    ? 'The sandbox hides a part of that folder. Search it with a shell command.'
    : null;
}
