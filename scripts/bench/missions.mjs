import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startFleet, unitIds } from './fleet.mjs';
import { run } from './processes.mjs';
import { ms, printTable, progress, ratio } from './table.mjs';
import { bareNodeMs, median, timed } from './timing.mjs';

const MISSIONS = 500;
const MODEL = 'model-mission';

/** One mission is really started and finished, and its folder is copied under other names. */
export async function benchMissions({ samples }) {
  progress(`${MISSIONS} missions`);
  const { cli, cwd } = await startFleet({ builders: 1, configOf: () => ({}) });
  await run('git', ['add', 'panefleet.json'], { cwd });
  await run('git', ['commit', '--quiet', '--message', 'Configure'], { cwd });
  await cli('mission', 'new', MODEL);
  await cli('mission', 'start', MODEL);
  await cli('mission', 'finish', MODEL, '--result', 'failed');
  for (const id of unitIds(MISSIONS - 1, 'm')) {
    cpSync(join(cwd, 'missions', MODEL), join(cwd, 'missions', id), { recursive: true });
    for (const file of ['mission.md', 'state.json'].map((name) => join(cwd, 'missions', id, name)))
      writeFileSync(file, readFileSync(file, 'utf8').replaceAll(MODEL, id));
  }

  const time = await median(samples, () => timed(() => cli('mission', 'status')));
  printTable(`${MISSIONS} missions`, [
    ['Command', 'Time', 'Against `node -e 0`'],
    ['`mission status`', ms(time), ratio(time, await bareNodeMs(samples))],
  ]);
}
