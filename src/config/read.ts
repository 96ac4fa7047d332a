import { join } from 'node:path';
import { type SavedConfig, userConfigSchema } from '../core/config.ts';
import type { Layer } from '../core/config-layers.ts';
import { pin } from '../core/pin.ts';
import type { Env } from '../core/words.ts';
import { utf8Text } from '../files/utf8.ts';
import { readBytes } from '../ledger/bytes.ts';
import { userFolders } from '../sandbox/home.ts';
import { parseConfig, parseLayer } from './parse.ts';

const MOST_MEGABYTES = 1;

export const configFile = (root: string): string => join(root, 'panefleet.json');

export const userConfigFile = (): string =>
  join(userFolders(process.env as Env).config, 'panefleet/config.json');

/** Tells one text of each file from another. */
export type Sources = { own: string; user: string };

/** The panefleet.json at the root of the user's checkout, over the user's own config, over the defaults. */
export const readConfig = (root: string): SavedConfig => readLayers(root).config;

export function readLayers(root: string): { config: SavedConfig; sources: Sources } {
  const { defaults, source } = readUserConfig();
  const text = textOf(configFile(root));
  return { config: parseConfig(text, defaults), sources: { own: pin(text), user: source } };
}

/** What applies in a repository that says nothing. */
export const baseConfig = (): SavedConfig => parseConfig('{}', readUserConfig().defaults);

export function readUserConfig(): { defaults: Layer; maxPanes: number | null; source: string } {
  const name = userConfigFile();
  const text = textOf(name);
  const { layer, config } = parseLayer(text, { name, schema: userConfigSchema, under: {} });
  const { maxPanes: _, $schema, ...defaults } = layer;
  return { defaults, maxPanes: config.maxPanes, source: pin(text) };
}

function textOf(file: string): string {
  const bytes = readBytes(file, MOST_MEGABYTES);
  return bytes ? utf8Text(bytes, file) : '{}';
}
