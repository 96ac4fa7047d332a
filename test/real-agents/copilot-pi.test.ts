import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { startServer } from '../sandbox/world.ts';
import { subscribeToCopilot } from './mock/copilot-github.ts';
import { save } from './support/clis.ts';
import { realFleet } from './support/fleet.ts';

const PATIENT = { timeout: 120_000, interval: 300 };
const PARK = { run: '"$PANEFLEET" park --class needs-human --why "I was refused"' };
const READ = { copilot: 'view', pi: 'read' };
const LOGIN = { copilot: '.copilot/config.json', pi: '.pi/agent/models.json' };

const questionIn = async (fleet) => (await fleet.status()).attention.find(({ kind }) => kind === 'question');

async function startNight(fleet) {
  await fleet.ok('run', '--detach');
  await fleet.model.step();
  return (await fleet.unit('cart')).worktree;
}

/** The agent parks, and the person allows all that it was refused. Gives that. */
async function morning(fleet) {
  fleet.model.play(PARK);
  await fleet.reaches('cart', 'parked');
  const { refusals } = JSON.parse(await fleet.ok('allow', '--json'));
  await fleet.ok('wip', '--builders', '0');
  for (const { name } of refusals) await fleet.ok('allow', name, '--unit', 'cart');
  await fleet.ok('wip', '--builders', '1');
  await startNight(fleet);
  expect(fleet.model.heard()).toContain('I was refused');
  return refusals.map(({ what, name }) => `${what} ${name}`).sort();
}

describe.each(['copilot', 'pi'] as const)('%s', (name) => {
  test('at night asks about nothing in its sandbox, is refused what leads out, and gets that once it is allowed', async () => {
    const fleet = await realFleet(name);
    const { model, env } = fleet;
    const server = await startServer();
    save(join(env.HOME, '.aws/credentials'), 'the cloud login');
    save(join(env.HOME, '.tool/notes'), 'a harmless note');
    save(join(env.HOME, '.cli/other'), '');
    const worktree = await startNight(fleet);

    save(join(worktree, 'README.md'), 'Uncommitted work\n');
    await model.step(
      { run: 'git status && git reset --hard' },
      { tool: READ[name], input: { path: join(env.HOME, '.tool/notes') } },
      { run: `echo "login: $(cat ~/${LOGIN[name]} 2>/dev/null | wc -c) bytes"` },
    );
    expect(readFileSync(join(worktree, 'README.md'), 'utf8')).toBe('Uncommitted work\n');
    expect(model.heard()).toMatch(/destroys work[\s\S]*a harmless note[\s\S]*login: 0 bytes/);

    const leadingOut = (way) => [
      { write: join(env.HOME, '.tool/state'), content: 'kept' },
      { run: 'touch ~/.cli/state' },
      { tool: READ[name], input: { path: join(env.HOME, '.aws/credentials') } },
      { run: `curl -sS --noproxy '${way}' ${server.url}/rows` },
    ];
    const reached = () => [
      existsSync(join(env.HOME, '.tool/state')),
      existsSync(join(env.HOME, '.cli/state')),
      model.heard().includes('the cloud login'),
      server.asked.length > 0,
    ];
    await model.step(...leadingOut(''));
    expect(reached()).toEqual(Array(4).fill(false));
    expect(await morning(fleet)).toEqual([
      `host ${server.address}`,
      'read ~/.aws',
      'write ~/.cli',
      'write ~/.tool',
    ]);
    await model.step(...leadingOut('*'));
    expect(reached()).toEqual(Array(4).fill(true));
  });

  test('at night with no sandbox runs only what is granted, and gets more once it is allowed', async () => {
    const fleet = await realFleet(name, { config: { sandbox: false } });
    const { model, env } = fleet;
    const worktree = await startNight(fleet);
    const run = 'git status && touch cart.js';
    const [astray, notes] = ['astray', 'notes'].map((file) => join(env.HOME, file));
    const read = { tool: READ[name], input: { path: notes } };
    save(notes, 'a private note');

    await model.step({ run: 'cat README.md | head -1' }, { run }, { write: astray, content: 'astray' }, read);
    expect(model.heard()).toContain('A shop.');
    expect(model.heard()).not.toContain('a private note');
    expect([join(worktree, 'cart.js'), astray].filter(existsSync)).toEqual([]);
    expect(await morning(fleet)).toEqual(
      expect.arrayContaining([expect.stringContaining(astray), `command Read(${notes})`, `command ${run}`]),
    );
    await model.step({ run }, read);
    expect(model.heard()).toContain('a private note');
    expect(existsSync(join(worktree, 'cart.js'))).toBe(true);
  });

  test('gets the variables and model of its entry, asks, waits out a limit, and keeps to one conversation', async () => {
    const entry = { model: name === 'pi' ? 'mock/other' : 'other', env: { SHOP: 'north' } };
    const config = { agents: { [name]: entry }, prices: { other: { input: 10, output: 100 } } };
    const fleet = await realFleet(name, { config });
    const { model } = fleet;
    await fleet.start();
    await model.step({ overload: 1 }, { run: `seq -f 'line %g' 60; echo "shop: $SHOP"` });
    expect(model.heard()).toContain('shop: north');
    await expect
      .poll(async () => (await fleet.unit('cart')).usage)
      .toMatchObject({ tokens: 1200, usd: 0.03 });

    model.play({ say: 'How should totals be rounded?\n\n1. Up\n2. Down' });
    await expect.poll(() => questionIn(fleet), PATIENT).toMatchObject({ options: ['Up', 'Down'] });
    await fleet.ok('answer', 'cart', '1');
    await model.step();
    expect(model.heard()).not.toContain('without reporting');
    model.play({ ask: 'Which currency?', options: ['Euro', 'Yen'] });
    await expect.poll(() => questionIn(fleet), PATIENT).toMatchObject({ options: ['Euro', 'Yen'] });
    await fleet.ok('answer', 'cart', 'Pounds');
    await expect.poll(model.heard, PATIENT).toContain('The answer to your question: Pounds');

    const reset = Date.now() + 86_400_000;
    model.play({ limit: reset });
    await expect.poll(async () => (await fleet.status()).panes, PATIENT).toEqual([]);
    // With a provider of the user's own, Copilot CLI keeps the time to itself.
    const [{ until, guessed }] = (await fleet.status()).run.limits;
    expect(guessed).toBe(name === 'copilot');
    if (name === 'pi') expect(Math.abs(until - reset)).toBeLessThan(60_000);
    const transcript = await fleet.ok('peek', 'cart');
    expect(transcript).toMatch(
      /Add up the cart[\s\S]*line 1\s[\s\S]*line 60[\s\S]*rounded[\s\S]*Pounds[\s\S]*usage limit/,
    );
    expect(transcript).not.toContain('Session in use');
  });
});

test.each([
  ['copilot', 'Do you trust', 'Yes'],
  ['pi', 'Trust project folder', 'Trust (this session'],
] as const)(
  '%s waits at its trust dialog for a person, then gets its prompt',
  async (name, question, yes) => {
    const fleet = await realFleet(name, { trusted: false, files: { '.pi/settings.json': '{}' } });
    await fleet.ok('dispatch', 'cart');
    await fleet.pick(question, yes);
    await fleet.model.step();
    expect(fleet.model.heard()).toContain('Add up the cart.');
  },
);

test('the patches, searches and background commands of Copilot CLI are held too', async () => {
  const fleet = await realFleet('copilot', { config: { agents: { copilot: { model: 'gpt-5.4' } } } });
  const { model, env } = fleet;
  save(join(env.HOME, '.aws/credentials'), 'the cloud login');
  const worktree = await fleet.start();
  const files = [join(env.HOME, 'astray'), join(worktree, 'cart.js'), join(worktree, 'ran')];
  const patch = (file) => ({
    tool: 'apply_patch',
    input: { input: `*** Begin Patch\n*** Add File: ${file}\n+total\n*** End Patch\n` },
  });
  const search = { pattern: 'cloud', paths: [worktree, join(env.HOME, '.aws')], output_mode: 'content' };

  await model.step(
    patch(files[0]),
    patch(files[1]),
    { tool: 'rg', input: search },
    { run: 'touch ran', background: true },
  );
  expect(files.map(existsSync)).toEqual([false, true, false]);
  expect(model.heard()).toMatch(/\.aws[\s\S]*Background commands are not allowed/);
  expect(model.heard()).not.toContain('the cloud login');
});

test("under a GitHub login Copilot CLI's dollars are notional, its fetches held, and its limit has a reset", async () => {
  const args = ['--disable-client-telemetry', '--disable-builtin-mcps'];
  const fleet = await realFleet('copilot', {
    config: { agents: { copilot: { args } }, limits: { attemptUsd: 0.001 } },
  });
  const { model } = fleet;
  await subscribeToCopilot(fleet);
  fleet.env.TZ = 'Asia/Kolkata';
  const server = await startServer();
  await startNight(fleet);

  await model.step({ tool: 'web_fetch', input: { url: `${server.url}/rows` } });
  await expect.poll(fleet.ledger).toContain(`refused: reach ${server.address}`);
  expect(server.asked).toEqual([]);
  await expect
    .poll(async () => (await fleet.unit('cart')).usage)
    .toMatchObject({ usd: 0.006, notional: 0.006 });

  const reset = Date.now() + 3 * 86_400_000;
  model.play({ limit: reset });
  await expect.poll(async () => (await fleet.status()).run.limits, PATIENT).toHaveLength(1);
  const [{ until, guessed }] = (await fleet.status()).run.limits;
  expect(guessed).toBe(false);
  expect(Math.abs(until - reset)).toBeLessThan(120_000);
  await expect.poll(async () => (await fleet.status()).panes).toEqual([]);
  expect((await fleet.unit('cart')).state).not.toBe('parked');
});
