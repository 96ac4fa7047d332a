import { statSync } from 'node:fs';
import { join } from 'node:path';
import { baseConfig, configFile, readConfig, userConfigFile } from '../../config/read.ts';
import type { SavedConfig } from '../../core/config.ts';
import { isSame, needsTrust } from '../../core/config-change.ts';
import { LOCAL } from '../../core/hosts/names.ts';
import { type Finding, finding } from '../../doctor/finding.ts';
import { otherAuthorOf } from '../../git/writer.ts';
import { requirePortable } from '../../hosts/link/portable.ts';
import { storedChoice } from '../../storage/choice.ts';
import { currentRun } from '../../storage/files.ts';
import type { FleetPaths } from '../../storage/paths.ts';
import { examineMachine } from './machine.ts';
import { examinePool } from './pool.ts';

/** Tries all hosts at once. The arguments for ssh can run a command, so only by a config that the person has chosen. */
export async function examineHosts(fleet: FleetPaths): Promise<Finding[]> {
  const saved = readConfig(fleet.home);
  const { [LOCAL]: _, ...hosts } = saved.hosts ?? {};
  if (Object.keys(hosts).length === 0) return [];
  const chosen = await chosenConfig(fleet, saved);
  const trust = `${currentRun(fleet) ? '' : 'panefleet init, then '}panefleet trust`;
  const each = Object.entries(hosts).map(async ([name, host]): Promise<Finding[]> => {
    if (!isSame(host, chosen.hosts?.[name])) {
      const detail = `It was not tried, since its entry waits for your trust.\nTo see and accept it: ${trust}`;
      return [{ name: `host ${name}`, result: 'note', detail }];
    }
    const findings = await (host.nomad ? examinePool(host.nomad) : examineMachine(fleet, name, host, chosen));
    return findings.map((found) => ({ ...found, name: `host ${name}, ${found.name}` }));
  });
  const portable = finding('hosts', () =>
    requirePortable(fleet, ['HEAD']).then(() => 'this repository can travel'),
  );
  return (await Promise.all([portable, ...each])).flat();
}

/** The one in force; or with no run, the one that a run would start with. */
async function chosenConfig(fleet: FleetPaths, saved: SavedConfig): Promise<SavedConfig> {
  const choice = storedChoice(fleet);
  const known = choice?.config ?? baseConfig();
  const isDoubted = [configFile(fleet.home), userConfigFile()].some(
    (file) => choice?.doubted && statSync(file, { throwIfNoEntry: false })?.ctimeMs === choice.doubted,
  );
  if (currentRun(fleet) || isDoubted) return known;
  const file = join(fleet.folder, 'panefleet.json');
  return needsTrust(known, saved) && (await otherAuthorOf(fleet.root, file, process.env)) ? known : saved;
}
