import { existsSync } from 'node:fs';
import type { SavedConfig } from '../core/config.ts';
import { messageOf } from '../core/problem.ts';
import { watchSaves } from '../ledger/saves.ts';
import { configFile, readLayers, type Sources, userConfigFile } from './read.ts';

/** Without a file, `config` is the defaults and `isSaved` is false. */
type ConfigReading = { config: SavedConfig; sources: Sources; isSaved: boolean } | { problem: string };

type ConfigWatcher = {
  /** Takes in any save that has not been noticed yet. Cheap when there is none. */
  refresh: () => ConfigReading;
  /** Resolves once no save looks half done. */
  settled: () => Promise<void>;
  close: () => Promise<void>;
};

/** Calls `onChange` with each reading of the two files that differs from the last. `refresh` gives the first. */
export function watchConfig(root: string, onChange: (reading: ConfigReading) => void): ConfigWatcher {
  const watches = [configFile(root), userConfigFile()].map((file) =>
    watchSaves(file, (settled) => {
      const existed = existsSync(file);
      const next = read(root);
      // Halfway through a save the file is missing or broken. Neither the defaults nor an error is meant.
      if (!settled && ('problem' in next || !existed || !existsSync(file))) return false;
      if (JSON.stringify(next) === JSON.stringify(reading)) return true;
      reading = next;
      onChange(next);
      return true;
    }),
  );
  let reading = read(root);
  return {
    refresh() {
      for (const watch of watches) watch.refresh();
      return reading;
    },
    settled: async () => void (await Promise.all(watches.map((watch) => watch.settled()))),
    close: async () => void (await Promise.all(watches.map((watch) => watch.close()))),
  };
}

function read(root: string): ConfigReading {
  try {
    return { ...readLayers(root), isSaved: existsSync(configFile(root)) };
  } catch (error) {
    return { problem: messageOf(error) };
  }
}
