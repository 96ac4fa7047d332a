import { describe, expect, test } from 'vitest';
import { reminder } from '../../src/core/reminder.ts';
import { BUILT_IN_AGENTS } from '../../src/core/words.ts';
import { TOKENS } from './mock/model.ts';
import { COMMIT, DONE, realFleet } from './support/fleet.ts';

const REPLY = TOKENS.input + TOKENS.output;

describe.each(BUILT_IN_AGENTS)('%s', (name) => {
  test('goes on with its conversation after stop and resume, and only what is new is counted', async () => {
    const fleet = await realFleet(name);
    const { model } = fleet;
    const worktree = await fleet.start();
    const tokens = async () => (await fleet.pane('cart'))?.usage.tokens;
    await model.step({ write: `${worktree}/cart.js`, content: 'only the first attempt wrote this\n' });
    await model.step({ run: 'git status' });
    await expect.poll(tokens).toBe(2 * REPLY);

    await fleet.ok('stop');
    await expect.poll(model.isAwaited).toBe(false);
    await fleet.ok('resume');
    await model.step();
    expect(model.heard()).toContain('only the first attempt wrote this');

    await model.step(COMMIT);
    await expect.poll(tokens).toBe(REPLY);
    expect((await fleet.unit('cart')).usage.tokens).toBe(3 * REPLY);
    model.play(DONE);
    await fleet.reaches('cart', 'built');
  });

  test('is reminded twice to report, then waits for a person and is not replaced', async () => {
    const fleet = await realFleet(name);
    const { model } = fleet;
    await fleet.start();
    await fleet.shows('working');

    await model.step({ say: 'I will wait for CI.' });
    expect(model.heard()).toContain('You ended your turn without reporting');
    await model.step({ say: 'Still waiting.' });
    expect(model.heard().split('Still waiting.').at(-1)).toContain(reminder('builder').slice(0, 40));

    model.play({ say: 'Waiting on.' });
    const attention = async () => (await fleet.status()).attention.map(({ kind, unit }) => `${kind} ${unit}`);
    await expect.poll(attention).toEqual(['stalled cart']);
    expect((await fleet.status()).attention[0].text).toContain('Waiting on.');
    expect(await fleet.pane('cart')).toMatchObject({ activity: 'needs-input', attempt: 1 });
    expect(model.isAwaited()).toBe(false);

    await fleet.ok('send', 'cart', 'CI is green.');
    await model.step();
    expect(model.heard()).toContain('CI is green.');
  });
});

test.each([
  ['claude', 'Trust this', 'Yes'],
  ['codex', 'Trust this', 'Trust'],
  ['gemini', 'Do you trust', 'Trust folder'],
] as const)(
  '%s waits at its trust dialog for a person, then gets its prompt',
  async (name, question, yes) => {
    const fleet = await realFleet(name, { trusted: false });
    await fleet.ok('dispatch', 'cart');
    await fleet.shows('needs-input');
    expect(await fleet.run('send', 'cart', 'Go on')).toMatchObject({ status: 3 });

    // Gemini CLI asks its model behind the dialog, and starts afresh once it is answered.
    const before = name === 'gemini' ? 1 : 0;
    await expect.poll(fleet.model.requestCount).toBe(before);
    await fleet.pick(question, yes);
    await expect.poll(fleet.model.requestCount, { timeout: 120_000 }).toBe(before + 1);
    expect(fleet.model.heard()).toContain('Add up the cart.');

    const { worktree } = await fleet.unit('cart');
    fleet.model.play({ write: `${worktree}/cart.js`, content: 'total\n' }, COMMIT, DONE);
    await fleet.reaches('cart', 'built');
  },
);
