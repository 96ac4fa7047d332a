import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startModel } from '../real-agents/mock/model.ts';
import { CLI_BIN, CLIS, offline, save } from '../real-agents/support/clis.ts';
import { COMMIT, DONE } from '../real-agents/support/fleet.ts';
import { makeFleetWithHosts } from './support/fleet.ts';

test('Claude Code builds, asks, is replied to and reviews on a host, with the trust that it was given here', async () => {
  const model = await startModel(CLIS.claude.api);
  onTestFinished(model.close);
  const fleet = await makeFleetWithHosts({
    ssh: { box: { panes: 2 } },
    share: [join(CLI_BIN, '..')],
    config: {
      builder: 'claude',
      reviewers: ['claude'],
      checks: ['test -s cart.js'],
      hosts: { local: { panes: 0 } },
    },
  });
  const { box } = fleet.hosts;
  const { url } = model;
  CLIS.claude.setUp({ home: fleet.env.HOME, url, trusted: fleet.repo.dir });
  const login = {
    ...offline(url),
    ...CLIS.claude.setUp({ home: box.home, url, trusted: null }),
    PATH: `${CLI_BIN}:$PATH`,
    SHELL: '/bin/bash',
  };
  const exports = Object.entries(login).map(([name, value]) => `export ${name}="${value}"\n`);
  save(join(box.home, '.profile'), exports.join(''));
  async function step(...steps) {
    model.play(...steps);
    await expect.poll(async () => model.isAwaited() || (await fleet.pane('cart'))).toBe(true);
  }
  await fleet.init();
  await fleet.add('cart');
  await fleet.ok('dispatch', 'cart');
  await step();

  await step({ run: 'echo astray >~/astray; echo "on $(uname -n)"' });
  expect(model.heard()).toContain('on box');
  expect(existsSync(join(box.home, 'astray'))).toBe(false);
  await step({ run: 'git reset --hard' });
  expect(model.heard()).toContain('destroys work');
  await step({ say: 'I think that is all.' });
  expect(model.heard()).toContain('You ended your turn without reporting');
  model.play({ run: '"$PANEFLEET" ask "Which currency?"' });
  await expect.poll(fleet.ledger).toContain('Which currency?');
  await fleet.ok('answer', 'cart', 'Norwegian kroner');
  await step();
  model.play({ write: `${(await fleet.unit('cart')).worktree}/cart.js`, content: 'total\n' }, COMMIT, DONE);
  await fleet.reaches('cart', 'built');

  await fleet.ok('reply', 'cart', 'Add the tax too');
  await expect.poll(model.heard).toMatch(/astray[\s\S]*Norwegian kroner[\s\S]*Add the tax too/);
  model.play({ run: 'echo "total with tax" >cart.js' }, COMMIT, DONE);
  await fleet.reaches('cart', 'built');
  await fleet.ok('run', '--detach');
  await expect.poll(model.heard).toContain('+total with tax');
  model.play({ run: '"$PANEFLEET" verdict pass' });

  const { usage, attempts } = await fleet.reaches('cart', 'merged');
  expect(fleet.repo.git('show', 'test/integration:cart.js')).toBe('total with tax');
  expect(usage.tokens).toBeGreaterThan(0);
  expect(attempts.map(({ host }) => host)).toEqual(['box', 'box', 'box']);
  expect(readFileSync(attempts[0].transcript, 'utf8')).toContain('Norwegian kroner');
  expect(fleet.ledger()).not.toMatch(/INCIDENT|parked/);
});
