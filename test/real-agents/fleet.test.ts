import { expect, test } from 'vitest';
import { COMMIT, DONE, realFleet } from './support/fleet.ts';

test('Claude Code is dispatched from the dashboard, commits, reports done and is closed', async () => {
  const fleet = await realFleet('claude');
  const screen = fleet.openDashboard();
  await screen.shows('cart', 'queued');
  await screen.press('d').shows('builders 1/3');
  await fleet.model.step();
  await screen.shows('cart', 'working');
  await screen.shows('accept edits on');

  const { worktree, branch } = await fleet.unit('cart');
  fleet.model.play({ write: `${worktree}/cart.js`, content: 'total\n' }, COMMIT, DONE);
  await screen.shows('cart', /\bbuilt\b/);
  await screen.shows('builders 0/3');
  expect(fleet.ledger()).toMatch(/worker_done.*closed, verified/);
  expect(fleet.repo.git('show', `${branch}:cart.js`)).toBe('total');
});

test('Claude Code builds, fails the review of Codex, repairs and is merged', async () => {
  const fleet = await realFleet('claude', { reviewer: 'codex', config: { checks: ['test -s README.md'] } });
  const { model, reviewerModel } = fleet;
  await fleet.ok('run', '--detach');
  await model.step();
  const file = `${(await fleet.unit('cart')).worktree}/cart.js`;
  model.play({ write: file, content: 'total without tax\n' }, COMMIT, DONE);

  await reviewerModel.step();
  expect(reviewerModel.heard()).toContain('+total without tax');
  reviewerModel.play({ run: '"$PANEFLEET" verdict fail --finding "The tax is left out"' });

  await model.step();
  expect(model.heard()).toContain('The tax is left out');
  model.play({ run: 'echo "total with tax" > cart.js' }, COMMIT, DONE);

  await expect.poll(reviewerModel.heard, { timeout: 120_000 }).toContain('+total with tax');
  reviewerModel.play({ run: '"$PANEFLEET" verdict pass' });

  expect(await fleet.reaches('cart', 'merged')).toMatchObject({ round: 2 });
  expect(fleet.repo.git('show', 'test/integration:cart.js')).toBe('total with tax');
});

test('an agent that asks a question gets the answer, and one that spends its budget is closed and parked', async () => {
  const fleet = await realFleet('claude', { config: { limits: { attemptUsd: 0.02 } } });
  await fleet.start();
  fleet.model.play({ run: '"$PANEFLEET" ask "Which currency?"' });
  await expect.poll(fleet.ledger).toContain('Which currency?');
  await fleet.ok('answer', 'cart', 'Norwegian kroner');
  await fleet.model.step();
  expect(fleet.model.heard()).toContain('Norwegian kroner');

  fleet.model.play(...Array(5).fill({ run: 'git status' }));
  expect((await fleet.reaches('cart', 'parked')).park.why).toContain('attemptUsd');
  await expect.poll(async () => (await fleet.status()).panes).toEqual([]);
});
