import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { realFleet } from './support/fleet.ts';

const SERVER = `require('node:http')
  .createServer((_, response) => response.end(require('node:fs').readFileSync('greeting.txt')))
  .listen(process.env.PORT, '127.0.0.1');
`;

const WISHES = ['Make it warmer', 'Name the shop', 'Add the opening hours', 'Sign it'];

test('a working day with Claude Code, from the dashboard alone', { timeout: 600_000 }, async () => {
  const fleet = await realFleet('claude', {
    config: { checks: ['grep -q Hello greeting.txt'], dev: `"${process.execPath}" server.cjs` },
    files: { 'server.cjs': SERVER, 'greeting.txt': 'Hello\n' },
  });
  const { model } = fleet;
  const screen = fleet.openDashboard({ columns: 140, rows: 40, env: { SHELL: '/bin/sh' } });
  const finish = (line, summary) => [
    { run: `echo '${line}' >> greeting.txt && git commit -qam '${line}'` },
    { run: `"$PANEFLEET" done --summary '${summary}'` },
  ];
  const isVerified = async (lines) => {
    await screen.shows(/▸ greet\S*/, '◇ verified', `+${lines} -0`);
    await screen.shows('builders 0/3');
  };
  await screen.shows('▸ cart');
  await screen.press('D', 'y').shows('To begin');

  // One step to start, and a plan before any work.
  await screen
    .press('N')
    .type('Greet visitors')
    .press('Tab', '→', '→', 'Enter')
    .shows(/▸ greet/, '● building');
  await model.step();
  model.play({ run: `printf '1. Welcome them.\\n2. Keep it short.\\n' | "$PANEFLEET" plan --file -` });
  await screen.shows('┄ plan');
  await screen.press('a').shows('The plan of');
  await screen.press('Enter').hides('Needs you');
  await model.step();
  expect(model.heard()).toContain('Yes, build it');
  model.play(...finish('Welcom', 'It welcomes them. Should it be warmer?'));
  await isVerified(1);
  await screen.shows('Should it be warmer?');

  // Four replies after done, each heard with all that went before.
  for (const [turn, wish] of WISHES.entries()) {
    await screen.press('s').shows('Reply to');
    screen.type(`${wish}\r`);
    await model.step();
    for (const earlier of ['Keep it short', "echo 'Welcom'", ...WISHES.slice(0, turn + 1)])
      expect(model.heard()).toContain(earlier);
    model.play(...finish(`Line ${turn + 1}`, `Did: ${wish}`));
    await isVerified(turn + 2);
  }

  // The same conversation in person.
  await screen.press('Enter').shows('Ctrl-q returns');
  await screen.shows('❯ Sign it');
  await screen.press('Ctrl-q').shows('Units');
  await isVerified(5);

  await screen.press('w').shows('running at http');
  const address = /running at (http\S+)/.exec(screen.text())[1].replace('localhost', '127.0.0.1');
  const served = async () => (await fetch(address)).text();
  expect(await served()).toContain('Welcom\n');

  await screen.press('$').shows('"exit" returns');
  screen.type(
    `sed -i.old 's/Welcom$/Welcome/' greeting.txt && rm greeting.txt.old && echo Thanks >> greeting.txt && git commit -qam 'Mend a typo'; exit\r`,
  );
  await isVerified(6);
  expect(await served()).toContain('Welcome\n');

  await screen.press('v').shows('Welcome');
  await screen
    .press('/')
    .type('Line 3')
    .press('Enter', 'c')
    .type('Say nine to five\r')
    .shows('Say nine to five');
  await screen.press('s').shows('Reply to');
  screen.press('Enter');
  await model.step();
  expect(model.heard()).toMatch(/Sign it[\s\S]*greeting\.txt:5[\s\S]*Line 3[\s\S]*Say nine to five/);
  model.play(...finish('Nine to five', 'It gives the hours'));
  await isVerified(7);

  await screen.press('L').shows('Land greet');
  await screen.press('y').shows('all merged');

  const [{ id }] = (await fleet.status()).units;
  const unit = await fleet.unit(id);
  expect(fleet.ledger()).not.toMatch(/INCIDENT|parked/i);
  expect(unit).toMatchObject({ state: 'merged', grants: [] });
  expect(unit.checkLogs.filter(({ sha }) => sha === unit.headSha).map(({ ok }) => ok)).toContain(true);
  const tree = (commit) => fleet.repo.git('rev-parse', `${commit}^{tree}`);
  expect(tree('test/integration')).toBe(tree(unit.headSha));
  expect(fleet.repo.git('show', 'test/integration:greeting.txt')).toBe(
    'Hello\nWelcome\nLine 1\nLine 2\nLine 3\nLine 4\nThanks\nNine to five',
  );
  expect(readFileSync(join(fleet.repo.dir, 'greeting.txt'), 'utf8')).toBe('Hello\n');
});
