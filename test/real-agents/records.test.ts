import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { BINARY } from '../support/fleet.ts';
import { openTerminal } from '../support/terminal.ts';
import { TOKENS } from './mock/model.ts';
import { COMMIT, DONE, realFleet } from './support/fleet.ts';
import { subscribeToClaude } from './support/subscription.ts';

const PATIENT = { timeout: 150_000, interval: 300 };
const SECRET = 'hunter2-of-the-shop-0451';

const questionIn = async (fleet) => (await fleet.status()).attention.find(({ kind }) => kind === 'question');

describe.each(['claude', 'codex', 'gemini', 'opencode'] as const)('%s', (name) => {
  test('its questions are captured whole and answered in one conversation, which its transcript holds', async () => {
    const fleet = await realFleet(name);
    const { model } = fleet;
    fleet.env.SHOP_PASSWORD = SECRET;
    const worktree = await fleet.start();
    await model.step({ run: `seq -f 'line %g' 60; echo ${SECRET}` });

    model.play({
      say: 'The tax is added.\n\nHow should totals be rounded?\n\n1. **Up**, as the till does\n2. Down',
    });
    await expect
      .poll(() => questionIn(fleet), PATIENT)
      .toMatchObject({
        text: expect.stringMatching(/The tax is added.\s+How should totals be rounded\?/),
        options: ['Up, as the till does', 'Down'],
      });
    await fleet.ok('answer', 'cart', '1');
    await model.step();
    expect(model.heard()).toContain('The answer to your question: Up, as the till does');

    model.play({ say: 'Is the tax part of the price?' });
    await expect.poll(async () => (await questionIn(fleet))?.text, PATIENT).toContain('part of the price');
    await fleet.ok('send', 'cart', 'It is not.');
    await expect.poll(() => questionIn(fleet), PATIENT).toBeUndefined();
    await model.step();
    expect(model.heard()).not.toContain('without reporting');

    model.play({ ask: 'Which currency?', options: ['Euro', 'Yen'] });
    await expect
      .poll(() => questionIn(fleet), PATIENT)
      .toMatchObject({
        text: expect.stringContaining('Which currency?'),
        options: [expect.stringMatching(/^Euro/), expect.stringMatching(/^Yen/)],
      });
    await fleet.ok('answer', 'cart', 'Pounds');
    await expect.poll(model.heard, PATIENT).toContain('The answer to your question: Pounds');
    expect(model.heard()).toContain('It is not.');

    model.play({ write: `${worktree}/cart.js`, content: 'total\n' }, COMMIT, DONE);
    await fleet.reaches('cart', 'built');
    const transcript = readFileSync(fleet.paths.transcript('test', 'cart.builder.2'), 'utf8');
    expect(transcript).toMatch(
      /Add up the cart[\s\S]*line 1\s[\s\S]*line 60\s[\s\S]*rounded\?[\s\S]*It is not[\s\S]*Which currency[\s\S]*Pounds[\s\S]*git commit/,
    );
    expect(transcript).not.toContain(SECRET);
    expect(existsSync(join(fleet.paths.attempt('test', 'cart.builder.1'), 'agent/events.jsonl'))).toBe(false);
  });

  test('gets over an overload, and waits out a usage limit with its pane closed', async () => {
    const price = { input: 10, output: 100 };
    const prices = { 'gpt-6.3-astra': price, 'mock/demo': price };
    const limits = name === 'claude' ? { attemptUsd: 0.001 } : {};
    const fleet = await realFleet(name, { config: { prices, limits } });
    const { model } = fleet;
    if (name === 'claude') subscribeToClaude(fleet.env);
    fleet.env.TZ = 'Asia/Kolkata';
    const worktree = await fleet.start();

    await model.step(
      { overload: name === 'claude' ? 3 : 1 },
      { write: `${worktree}/cart.js`, content: 'first\n' },
    );
    if (name !== 'gemini') expect(fleet.ledger()).toMatch(/throttled: .*(overloaded|capacity)/i);
    const usage = async () => (await fleet.unit('cart')).usage;
    const usd = name === 'claude' || name === 'gemini' ? expect.toSatisfy((paid) => paid > 0) : 0.03;
    await expect.poll(usage).toMatchObject({ tokens: TOKENS.input + TOKENS.output, usd });
    expect((await usage()).notional).toBe(name === 'claude' ? (await usage()).usd : undefined);

    // Gemini CLI sits out a limit of half a minute by itself.
    const reset = Date.now() + (name === 'gemini' ? 40_000 : 15_000);
    model.play({ limit: reset }, COMMIT, DONE);
    const standing = async () => (await fleet.status()).run.limits[0];
    await expect.poll(standing, PATIENT).toMatchObject({ account: name, guessed: false });
    // Gemini CLI gives only the minute.
    expect((await standing()).until - reset).toSatisfy(
      (late) => late >= 0 && late < (name === 'gemini' ? 63_000 : 3000),
    );
    await expect.poll(() => fleet.pane('cart')).toBeUndefined();

    await expect.poll(async () => (await fleet.unit('cart')).state, PATIENT).toBe('built');
    expect(model.heard()).toContain('first');
    expect(fleet.ledger().match(/met the usage limit/g)).toHaveLength(1);
    expect(fleet.ledger()).not.toMatch(/errored|parked/);
  });
});

test('nobody is reminded while a person is attached, and a limit of days hands the work to the fallback', async () => {
  const config = { reviewers: [], agents: { claude: { fallback: 'codex' } } };
  const fleet = await realFleet('claude', { reviewer: 'codex', config });
  const { model, reviewerModel: fallback, env, repo } = fleet;
  subscribeToClaude(env);
  const worktree = await fleet.start();
  const presence = () =>
    JSON.parse(readFileSync(join(fleet.paths.attempt('test', 'cart.builder.1'), 'presence.json'), 'utf8'));

  const terminal = openTerminal({
    argv: [process.execPath, BINARY, 'attach', 'cart'],
    cwd: repo.dir,
    env,
    columns: 120,
    rows: 40,
  });
  await expect.poll(presence).toEqual({ autopilot: false, attached: true });
  model.play({ say: 'I will wait for CI.' });
  await expect.poll(async () => (await fleet.pane('cart')).activity).toMatch(/idle|needs-input/);
  expect(model.requestCount()).toBe(1);
  terminal.kill('SIGHUP');
  await model.step();
  expect(model.heard()).toContain('without reporting');
  await fleet.ok('run', '--detach');
  await expect.poll(presence).toEqual({ autopilot: true, attached: false });

  model.play({ write: `${worktree}/cart.js`, content: 'total\n' }, { limit: Date.now() + 3 * 86_400_000 });
  await fallback.step();
  expect(fallback.heard()).toContain('cart.js');
  expect((await fleet.status()).run.limits).toMatchObject([
    { account: 'claude', detail: expect.stringContaining('weekly limit') },
  ]);
});
