import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { buildRelease, hasRelease } from '../../../scripts/build/release.mjs';
import { makeFleet } from '../../support/fleet.ts';

test.runIf(hasRelease)(
  "the release's supervisor makes way for a dashboard or a status, and its workers go on",
  async () => {
    const release = buildRelease();
    onTestFinished(release.remove);
    async function startedByRelease() {
      const fleet = makeFleet();
      const options = { cwd: fleet.repo.dir, env: fleet.env, extendEnv: false };
      for (const line of ['init --run test', 'add one --prompt Wait', 'dispatch one'])
        await execa(process.execPath, [release.binary, ...line.split(' ')], options);
      return fleet;
    }

    const watched = await startedByRelease();
    await watched.openDashboard().shows('one waits');
    expect(await watched.pane('one')).toMatchObject({ attempt: 1 });
    expect(await (await startedByRelease()).ok('status')).toMatch(/one +building/);
  },
);
