import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeFleet } from '../support/fleet.ts';

const task = (id, ...after) => ({ id, title: `Write the ${id}`, after });
const propose = (...tasks) => `echo '${JSON.stringify({ tasks })}' | "$PANEFLEET" propose-units --file -`;

test('a goal is planned, edited and accepted from the dashboard, across a crash', async () => {
  const fleet = makeFleet();
  await fleet.init();
  await fleet.add('old');
  fleet.script({
    planner: `
      { echo '{"tasks": [{"id": "a"}]}' | "$PANEFLEET" propose-units --file -; echo "exit $?"
        ${propose(task('old'))}
        ${propose(task('a', 'nobody'))}
        ${propose({ ...task('a'), agent: 'ghost' })}
      } >"$STAGE/refusals" 2>&1
      ${propose(task('lexer'), task('parser', 'lexer'))}`,
    'lexer.builder': `${propose(task('fuzzer', 'lexer'))} && build`,
  });
  const screen = fleet.openDashboard({
    columns: 80,
    rows: 24,
    env: { EDITOR: 'sed -i.old s/parser/grammar/' },
  });
  await screen.shows('old');
  await screen.press('B').shows('New goal');
  screen.type('Compile sums\r');
  await fleet.reaches('goal-compile-sums', 'proposed');
  expect(fleet.staged('refusals')).toMatch(
    /tasks\.0\.title.*exit 3.*old is taken.*after nobody.*agent "ghost"/s,
  );
  await fleet.crash();

  await screen.shows(/▸ goal-/, '◇ proposed');
  await screen.shows('2 units proposed: lexer, parser');
  await screen.press('a').shows('2 units in 2 waves');
  await screen.shows(/parser +Write the parser · after lexer/);
  await screen.press('e').shows(/grammar +Write the grammar · after lexer/);
  expect((await fleet.status()).units).toHaveLength(2);
  await screen.press('A').shows('Accept the proposal');
  await screen.press('y').shows('2 units queued');
  await screen.press('W').shows('What waits for what');
  await screen.shows(/grammar +○ queued .* after lexer/);

  await fleet.ok('dispatch', 'lexer');
  await fleet.reaches('lexer', 'built');
  expect(fleet.staged('lexer.builder.1.prompt')).toContain('> Compile sums');
  expect((await fleet.run('accept', 'lexer-further')).stderr).toContain('needs --version');
  const haunted = { input: JSON.stringify({ tasks: [{ ...task('a'), agent: 'ghost' }] }) };
  expect((await fleet.run('revise', 'lexer-further', '--file', '-', haunted)).stderr).toContain(
    'no agent "ghost"',
  );
  // A terminal sends a Ctrl-c that is typed in the editor to panefleet too.
  const interrupting = { env: { VISUAL: 'kill -INT $PPID; true' } };
  expect(await fleet.ok('revise', 'lexer-further', interrupting)).toContain('Nothing was changed');
  const file = join(fleet.stage, 'units.json');
  const shown = JSON.parse(await fleet.ok('proposal', 'lexer-further', '--json'));
  writeFileSync(
    file,
    `\uFEFF${JSON.stringify({ ...shown, plan: { tasks: [task('bench', 'grammar')] } })}\r\n`,
  );
  await fleet.ok('revise', 'lexer-further', '--file', file);
  expect((await fleet.run('revise', 'lexer-further', '--file', file)).stderr).toContain(
    `not ${shown.version}`,
  );
  const [, version] = /--version (\w+)/.exec(await fleet.ok('proposal', 'lexer-further'));
  await fleet.ok('accept', 'lexer-further', '--version', version);
  expect(await fleet.ok('graph')).toMatch(/3 ─ bench +queued · Write the bench · after grammar/);
  expect((await fleet.run('wait', 'lexer-further', '--for', 'merged')).stderr).toContain('is a goal');
});
