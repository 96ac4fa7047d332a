import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { makeFleet } from '../support/fleet.ts';
import { asUser, freshClone, INSTALLING } from '../support/fresh-clone.ts';
import { examplesOn, readPage } from '../support/manual.ts';
import { scratch } from '../support/repo.ts';
import { startModel } from './mock/model.ts';
import { CLI_BIN, CLIS, offline } from './support/clis.ts';
import { COMMIT, DONE } from './support/fleet.ts';

test(
  'the README, followed to the letter from a fresh clone, leads to a merged unit',
  INSTALLING,
  async () => {
    const prefix = scratch();
    const [install] = readPage('README.md').match(/(?<=`)npm install[^`]*/);
    await asUser(freshClone(), { npm_config_prefix: prefix })('sh', ['-c', install]);

    const model = await startModel(CLIS.claude.api);
    onTestFinished(model.close);
    model.play({ run: 'mkdir scripts' }, { run: 'echo "echo Hello" > scripts/greet.sh' }, COMMIT, DONE);
    const { repo, env, unit } = makeFleet({
      env: { PATH: `${prefix}/bin:${CLI_BIN}:${process.env.PATH}`, SHELL: '/bin/bash' },
    });
    rmSync(join(repo.dir, 'panefleet.json'));
    Object.assign(
      env,
      offline(model.url),
      CLIS.claude.setUp({ home: env.HOME, url: model.url, trusted: repo.dir }),
    );

    const [, firstFleet] = examplesOn('README.md');
    await execa('sh', ['-ec', firstFleet], { cwd: repo.dir, env, extendEnv: false, timeout: 240_000 });
    expect((await unit('greet')).state).toBe('merged');
    expect(readFileSync(join(repo.dir, 'scripts/greet.sh'), 'utf8')).toBe('echo Hello\n');
  },
);
