import { expect, test } from 'vitest';
import { realFleet } from './support/fleet.ts';

const task = (id, ...after) => ({
  id,
  title: `Write the ${id} page`,
  criteria: [`${id}.txt exists`],
  after,
});
const FOUR = [task('prices'), task('tax'), task('basket', 'prices'), task('checkout', 'basket', 'tax')];
const propose = (tasks) => ({
  run: `printf '%s' '${JSON.stringify({ tasks })}' | "$PANEFLEET" propose-units --file -`,
});
const MANIFEST = JSON.stringify({ criteria: [{ id: 'C1', status: 'met', evidence: 'ls' }] });

test('Claude Code plans a goal into five units, which are accepted and merged', {
  timeout: 600_000,
}, async () => {
  const fleet = await realFleet('claude', { config: { checks: ['test -f README.md'] } });
  const { model } = fleet;
  const ids = async () => (await fleet.status()).units.map(({ id }) => id);
  const proposed = async () => {
    await fleet.ok('wait', 'shop', '--for', 'proposed', '--timeout', '120');
    return JSON.parse((await fleet.run('proposal', 'shop', '--json')).stdout);
  };
  await fleet.ok('drop', 'cart');
  await fleet.ok('wip', '--builders', '1');

  await fleet.ok('plan', 'Let visitors buy things', '--id', 'shop');
  await model.step({ run: 'git show HEAD:README.md' });
  expect(model.heard()).toMatch(/Let visitors buy things[\s\S]*A shop\./);
  await model.step(propose([task('prices', 'basket'), task('basket', 'prices')]));
  expect(model.heard()).toContain('prices after basket after prices');
  model.play(propose(FOUR));
  const first = await proposed();
  expect((await fleet.status()).panes).toEqual([]);

  // The same conversation, though its checkout was thrown away.
  await fleet.ok('reply', 'shop', 'Customers need a receipt too');
  await model.step();
  expect(model.heard()).toMatch(/prices after basket after prices[\s\S]*Customers need a receipt too/);
  model.play(propose([...FOUR, task('receipt', 'checkout')]));
  const second = await proposed();
  expect((await fleet.run('accept', 'shop', '--version', first.version)).status).toBe(3);
  expect(await ids()).toEqual(['shop']);
  await fleet.ok('accept', 'shop', '--version', second.version);

  for (const { id } of second.plan.tasks) {
    await fleet.ok('dispatch', id);
    await model.step();
    expect(model.heard()).toContain(`Write the ${id} page`);
    model.play(
      { run: `echo ${id} > ${id}.txt && git add -A && git commit -qm 'Write ${id}'` },
      { run: `printf '%s' '${MANIFEST}' | "$PANEFLEET" done --manifest - --summary Written` },
    );
    await fleet.ok('wait', id, '--for', 'built', '--timeout', '120');
    await fleet.ok('land', id, '--sha', (await fleet.unit(id)).headSha);
  }
  const { units } = await fleet.status();
  expect(units.map(({ state }) => state)).toEqual(['accepted', ...Array(5).fill('merged')]);
  await expect.poll(async () => (await fleet.status()).run.outcome, { timeout: 60_000 }).toBe('DRY');
});
