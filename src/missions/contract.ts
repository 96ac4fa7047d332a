import * as z from 'zod';
import { acceptanceCriteria, section } from '../core/markdown.ts';
import { pin } from '../core/pin.ts';
import { badInput } from '../core/problem.ts';
import { oneLine } from '../core/text.ts';
import { utf8Text } from '../files/utf8.ts';
import { readBytes } from './files.ts';
import { type Folder, pathIn } from './folder.ts';
import { parseJson } from './json.ts';

export const MOST_CONTRACT_BYTES = 1024 * 1024;

const SECTIONS = [
  'OBJECTIVE',
  'WHY',
  'INVARIANTS',
  'IN SCOPE',
  'OUT OF SCOPE',
  'ACCEPTANCE CRITERIA',
  'VERIFICATION',
  'BROWSER VERIFICATION',
  'SAFETY CONSTRAINTS',
  'STOP CONDITIONS',
  'REPORT FORMAT',
];

const frontMatterSchema = z.object({
  id: z.string().min(1),
  objective: z.string().nullish(),
  verification: z.array(z.string()),
  browserVerification: z.unknown().optional(),
});

export type Contract = {
  id: string;
  objective: string;
  verification: string[];
  browserVerification: unknown;
  /** The whole file, and what follows its front matter. */
  text: string;
  body: string;
};

export const contractBytes = (folder: Folder): Buffer | null =>
  readBytes(folder.checkout, pathIn(folder, 'mission.md'), MOST_CONTRACT_BYTES);

export function readContract(folder: Folder, bytes = contractBytes(folder)): Contract {
  const path = pathIn(folder, 'mission.md');
  if (!bytes) throw badInput(`${path} is missing. Restore it.`);
  return parseContract(utf8Text(bytes, path), path);
}

/** A contract that work is about to begin on, with the pin of the very bytes that were read. */
export function contractToPin(folder: Folder): Contract & { sha256: string } {
  const bytes = contractBytes(folder);
  const contract = readContract(folder, bytes);
  if (contract.id !== folder.id) {
    const path = pathIn(folder, 'mission.md');
    throw badInput(
      `${path} has the id "${oneLine(contract.id, 80)}", as a copy of another mission would. Make it "${folder.id}".`,
    );
  }
  return { ...contract, sha256: pin(bytes ?? '') };
}

export function parseContract(text: string, path: string): Contract {
  const lines = text.split(/\r\n?|\n/);
  const isRule = (line = ''): boolean => line.trim() === '---';
  const first = Math.max(
    0,
    lines.findIndex((line) => line.trim()),
  );
  const last = lines.findIndex((line, at) => at > first && isRule(line));
  if (!isRule(lines[first])) {
    throw badInput(`${path}:${first + 1}: no front matter. Begin the file with JSON between two --- lines.`);
  }
  if (last < 0)
    throw badInput(`${path}:${first + 1}: the front matter never ends. Put a --- line after the JSON.`);

  const source = { path, line: first + 2, advice: 'Mend the front matter.' };
  const front = parseJson(lines.slice(first + 1, last).join('\n'), frontMatterSchema, source);
  const body = lines.slice(last + 1).join('\n');
  return {
    id: front.id,
    objective: oneLine(front.objective || (section(body, 'OBJECTIVE', SECTIONS) ?? '')),
    verification: front.verification,
    browserVerification: front.browserVerification ?? null,
    text,
    body,
  };
}

export const criteriaOf = ({ body }: Contract): string[] => acceptanceCriteria(body, SECTIONS);
