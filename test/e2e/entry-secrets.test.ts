import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { makeFleet, scripted } from '../support/fleet.ts';

test("the secrets of an entry's env reach its pane, and no record", async () => {
  const env = { SHOP_TOKEN: 'written-7731', SHOP_PASSWORD: '$SPARE' };
  const fleet = makeFleet({
    config: { agents: { scripted: { ...scripted(), env } } },
    env: { SPARE: 'referred-8841' },
  });
  await fleet.init();
  await fleet.add(
    'cart',
    '"$PANEFLEET" park --class needs-human --why "Tried $SHOP_TOKEN and $SHOP_PASSWORD"',
  );
  await fleet.ok('dispatch', 'cart');
  await fleet.reaches('cart', 'parked');

  const journal = readFileSync(fleet.paths.journal('test'), 'utf8');
  for (const text of [journal, fleet.ledger(), await fleet.ok('status', 'cart'), await fleet.ok('report')]) {
    expect(text).toContain('masked');
    expect(text).not.toMatch(/written-7731|referred-8841/);
  }
});
