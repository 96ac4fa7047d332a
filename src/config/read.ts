import { join } from 'node:path';
import { configSchema, type SavedConfig } from '../core/config.ts';
import { readBytes } from '../ledger/bytes.ts';
import { parseConfig } from './parse.ts';

const MOST_MEGABYTES = 1;

export const configFile = (root: string): string => join(root, 'panefleet.json');

/** The panefleet.json at the root of the user's checkout, or the defaults if there is none. */
export function readConfig(root: string): SavedConfig {
  const bytes = readBytes(configFile(root), MOST_MEGABYTES);
  return bytes ? parseConfig(new TextDecoder().decode(bytes)) : configSchema.parse({});
}
