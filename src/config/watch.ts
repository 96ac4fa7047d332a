import { existsSync } from 'node:fs';
import type { SavedConfig } from '../core/config.ts';
import { messageOf } from '../core/problem.ts';
import { watchSaves } from '../ledger/saves.ts';
import { configFile, readConfig } from './read.ts';

/** Without a file, `config` is the defaults and `isSaved` is false. */
type ConfigReading = { config: SavedConfig; isSaved: boolean } | { problem: string };

type ConfigWatcher = {
  /** Takes in any save that has not been noticed yet. Cheap when there is none. */
  refresh: () => ConfigReading;
  /** Resolves once no save looks half done. */
  settled: () => Promise<void>;
  close: () => Promise<void>;
};

/** Calls `onChange` with each reading of panefleet.json that differs from the last. `refresh` gives the first. */
export function watchConfig(root: string, onChange: (reading: ConfigReading) => void): ConfigWatcher {
  const saves = watchSaves(configFile(root), (settled) => {
    const existed = existsSync(configFile(root));
    const next = read(root);
    // Halfway through a save the file is missing or broken. Neither the defaults nor an error is meant.
    if (!settled && ('problem' in next || !existed || !existsSync(configFile(root)))) return false;
    if (JSON.stringify(next) === JSON.stringify(reading)) return true;
    reading = next;
    onChange(next);
    return true;
  });
  let reading = read(root);
  return {
    refresh() {
      saves.refresh();
      return reading;
    },
    settled: saves.settled,
    close: saves.close,
  };
}

function read(root: string): ConfigReading {
  try {
    return { config: readConfig(root), isSaved: existsSync(configFile(root)) };
  } catch (error) {
    return { problem: messageOf(error) };
  }
}
