import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { makeFleet } from '../support/fleet.ts';
import { asUser, freshClone, INSTALLING } from '../support/fresh-clone.ts';
import { blocksIn, readPage, sectionsOf } from '../support/manual.ts';
import { readerOf } from '../support/reader.ts';
import { scratch } from '../support/repo.ts';
import { startModel } from './mock/model.ts';
import { CLI_BIN, CLIS, offline } from './support/clis.ts';

/** A whole turn in either role, since agents that work side by side take the model's replies in any order. */
const TURN = {
  run: `if [ "$PANEFLEET_ROLE" = reviewer ]; then "$PANEFLEET" verdict pass; else
    echo "$PANEFLEET_ATTEMPT" >"$PANEFLEET_UNIT.txt" && git add -A && git commit -m Work && "$PANEFLEET" done; fi`,
};

test(
  'the tutorial, followed to the letter from a fresh clone, leads to merged work',
  INSTALLING,
  async () => {
    const prefix = scratch();
    const [installing, ...steps] = Object.values(sectionsOf('docs/tutorial.md'));
    const [{ body: install }] = blocksIn(installing);
    expect(readPage('README.md')).toContain(install.trim());
    await asUser(freshClone(), { npm_config_prefix: prefix })('sh', ['-c', install]);

    const model = await startModel(CLIS.claude.api);
    onTestFinished(model.close);
    const fleet = makeFleet({
      files: { Makefile: 'test:\n\t@true\n' },
      env: { PATH: `${prefix}/bin:${CLI_BIN}:${process.env.PATH}`, SHELL: '/bin/bash' },
    });
    const { repo, env } = fleet;
    rmSync(join(repo.dir, 'panefleet.json'));
    Object.assign(
      env,
      offline(model.url),
      CLIS.claude.setUp({ home: env.HOME, url: model.url, trusted: repo.dir }),
    );

    // One turn for the first wait. From the second on, no step depends on an agent being still at work.
    const turns = [1, 20];
    async function meanwhile() {
      await expect.poll(model.isAwaited, { timeout: 120_000 }).toBe(true);
      model.play(...Array(turns.shift()).fill(TURN));
    }
    await readerOf(fleet, { installed: true, meanwhile })(steps.join(''));
    expect((await fleet.status()).units.map(({ state }) => state)).toEqual(Array(4).fill('merged'));
    expect(repo.git('show', 'try-panefleet:link.txt')).toBe('1');
  },
);
