import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { scratch } from '../support/repo.ts';
import { COMMIT, DONE, realFleet } from './support/fleet.ts';

const WORK = { run: `echo total >>cart.py && ${COMMIT.run}` };
const TESTS_THEN_DONE = `touch "$GATE.reached"; until [ -e "$GATE" ]; do sleep 0.1; done; ${DONE.run}`;
const attemptsIn = (fleet) => fleet.ledger().match(/closed, verified/g)?.length;

describe.each(['claude', 'codex'])('%s', (name) => {
  test('a reply that it holds back until after done is not lost, and one that it got costs no attempt', async () => {
    const fleet = await realFleet(name);
    const { model } = fleet;
    const gate = join(scratch(), 'gate');
    fleet.env.GATE = gate;
    await fleet.start();
    await model.step(WORK);

    model.play({ run: TESTS_THEN_DONE });
    await expect.poll(() => existsSync(`${gate}.reached`)).toBe(true);
    await fleet.ok('reply', 'cart', 'Round to whole kroner');
    // Claude Code keeps it until the command has ended. Codex stops waiting, and passes it on too late.
    if (name === 'codex') await model.step();
    writeFileSync(gate, '');
    await expect.poll(fleet.ledger).toContain('before a reply reached it');
    await expect.poll(async () => (await fleet.pane('cart'))?.attempt).toBe(2);
    await model.step();
    expect(model.heard()).toMatch(/echo total[\s\S]*Round to whole kroner/);

    const lines = Array.from(
      { length: 40 },
      (_, line) => `${line}. Take "VAT" off\tZoë's @cart.py — it's $5`,
    );
    await fleet.ok('reply', 'cart', lines.join('\n'));
    await fleet.ok('reply', 'cart', '/clear the totals');
    // Codex may call off a request for a new message, and the first answer with it.
    await model.step({ run: 'git status' }, { run: 'git status' }, WORK);
    expect(model.heard()).toMatch(/39\. Take[\s\S]*clear the totals/);
    model.play(DONE);
    await fleet.reaches('cart', 'built');
    expect(attemptsIn(fleet)).toBe(2);
  });

  test("a planning builder's last words are its plan", async () => {
    const fleet = await realFleet(name);
    const { model } = fleet;
    await fleet.ok('add', 'tax', '--plan', '--prompt', 'Add the tax.');
    await fleet.ok('dispatch', 'tax');
    await model.step();
    model.play({ say: 'My plan:\n\n1. Add `tax.py`.\n2. Call it from the cart.' });
    const waiting = async () => JSON.stringify((await fleet.status()).attention);
    await expect.poll(waiting).toContain('Call it from the cart.');
    expect(model.requestCount()).toBe(1);

    await fleet.ok('reply', 'tax', 'yes');
    await model.step();
    model.play(WORK, DONE);
    await fleet.reaches('tax', 'built');
    expect(attemptsIn(fleet)).toBe(1);
  });
});
