import * as z from 'zod';
import { utf8Text } from '../files/utf8.ts';
import { readBytes } from './files.ts';
import { parseJson } from './json.ts';

const MOST_BYTES = 4 * 1024 * 1024;

const manifestSchema = z.object({ scripts: z.record(z.string(), z.unknown()).optional() });

/** The checkout's package.json as it is saved, and its scripts; `null` if there is none. */
export function readManifest(checkout: string): { saved: string; scripts: Map<string, unknown> } | null {
  const path = 'package.json';
  const bytes = readBytes(checkout, path, MOST_BYTES);
  if (!bytes) return null;
  const { scripts = {} } = parseJson(utf8Text(bytes, path), manifestSchema, {
    path,
    line: 1,
    advice: 'Mend it.',
  });
  return { saved: bytes.toString(), scripts: new Map(Object.entries(scripts)) };
}
