import { chmodSync, existsSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeRepo } from '../support/repo.ts';
import { COMMIT, makeLink } from './support/link.ts';
import { HOME } from './support/machine.ts';

test("the hooks that a repository tracks judge a builder's commits on a host", async () => {
  const repo = makeRepo({
    files: { '.githooks/pre-commit': '#!/bin/sh\necho "the hook says no"; exit 1\n' },
  });
  chmodSync(join(repo.dir, '.githooks/pre-commit'), 0o755);
  repo.git('commit', '-qam', 'Let the hook run');
  repo.git('config', 'core.hooksPath', '.githooks');
  const { workplace, launch } = (await makeLink({ repo })).connect();

  const { ref } = await launch('a', `${COMMIT}; echo "status $?"; read -r line`);
  await expect.poll(() => workplace.screen(ref, false)).toContain('status');
  expect(await workplace.screen(ref, false)).toMatch(/the hook says no\s+status 1/);
});

test('a machine takes no folder that another, with the same home, still works in', async () => {
  const link = await makeLink();
  const { host } = link;
  const { workplace, launch, becomes } = link.connect();
  await launch('a', 'read -r line');
  const sign = join(workplace.link().root.replace(HOME, host.home), '.git/panefleet/.occupant');
  expect(readFileSync(sign, 'utf8')).toBe('box');

  await host.kill();
  writeFileSync(sign, 'twin');
  const signAt = (seconds) => utimesSync(sign, seconds, seconds);
  signAt(Date.now() / 1000 + 3600);
  await host.start();
  await becomes({ is: 'down', why: expect.stringContaining('its folder is in use on twin') });

  signAt(0);
  await becomes({ is: 'up' });
  await workplace.disconnect({ stop: true });
  expect(existsSync(sign)).toBe(false);
});
