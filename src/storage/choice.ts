import { existsSync, readFileSync } from 'node:fs';
import { configSchema, type SavedConfig } from '../core/config.ts';
import type { Sources } from '../core/config-layers.ts';
import { storeFile } from './files.ts';
import type { FleetPaths } from './paths.ts';

/** The config that the person chose. With an `author`, it only stands in for that one's, and nothing runs. */
export type Choice = {
  config: SavedConfig;
  wasSaved: boolean;
  /** Those that were last taken whole. */
  sources?: Sources;
  author?: string;
  /** When the file was saved in a way that a worker could have, and that still waits. */
  doubted?: number;
};

export const storeChoice = (paths: FleetPaths, choice: Choice): void =>
  storeFile(paths.config, JSON.stringify(choice));

export function storedChoice(paths: FleetPaths): Choice | null {
  if (!existsSync(paths.config)) return null;
  const choice = JSON.parse(readFileSync(paths.config, 'utf8'));
  // An earlier build may have stored it, without the keys that this one has added.
  return { ...choice, config: configSchema.parse(choice.config) };
}
