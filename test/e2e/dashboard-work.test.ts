import { chmodSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startingState } from '../../src/dashboard/model/state.ts';
import { header } from '../../src/dashboard/widgets/header.ts';
import { attemptFolder, spool } from '../../src/protocol/attempt-folder.ts';
import { lastLooked } from '../../src/storage/looked.ts';
import { makeFleet } from '../support/fleet.ts';

async function started(options = {}, builders = 3) {
  const fleet = makeFleet(options);
  await fleet.init({ builders });
  return fleet;
}

const SUMMARY = 'Long names are cut. Should it cut at word boundaries?';

test('a task starts in one step, shows its work when done, takes a reply, lands, and is followed up', async () => {
  const fleet = await started({
    config: { checks: ['test -f README.md'] },
    files: { 'README.md': 'a\nb\n' },
  });
  fleet.script({
    'cut.builder.1': `echo '⠋ Thinking'; seq 12 > names.js; git add .; commit README.md a; "$PANEFLEET" done --summary '${SUMMARY}'`,
    builder: 'build',
  });
  const screen = fleet.openDashboard({ columns: 140 });
  await screen.shows('To begin');

  await screen.press('N').type('Cut').press('Enter').shows('▸ cut', '◇ verified', '+12 -1');
  await screen.shows(SUMMARY);
  await screen.shows('2 files, +12 -1');
  await screen.shows('names.js', '+12 -0');
  await screen.shows('✓ test -f README.md');
  await screen.shows('next:', 'L lands it');
  expect(screen.text()).not.toContain('Thinking');

  await screen.press('s').shows('Reply to cut');
  await screen.type('Yes, at words\r').shows('▸ cut', '◇ verified', '+13 -1');
  expect(fleet.staged('cut.builder.2.prompt')).toContain('Yes, at words');

  const { headSha } = await fleet.unit('cut');
  await screen.press('L').shows(`cut at ${headSha.slice(0, 7)}`);
  await screen.press('y').shows('all merged');
  expect(fleet.repo.git('rev-parse', 'test/integration^2')).toBe(headSha);
  await fleet.openDashboard().shows('cut', '✓ merged', '+13 -1');

  fleet.repo.commit({ 'news.txt': 'one\n' });
  fleet.repo.commit({ 'news.txt': 'two\n' });
  await screen.shows('repo', 'main is 2 commits ahead');
  await screen.press('S', 'y').hides('main is');

  await screen.press('s').shows('Follow up cut');
  await screen.type('And the titles\r').shows(/▸ (?!cut )/, '◇ verified');
});

test('it opens on what waits and says what happened since the last look, which report then begins with', async () => {
  const fleet = await started();
  for (const id of ['old', 'new']) await fleet.add(id, 'build');
  await fleet.add('asker', `"$PANEFLEET" ask 'Which port?'; stay`);
  const land = async (id) => {
    await fleet.ok('dispatch', id);
    await fleet.ok('land', id, '--sha', (await fleet.reaches(id, 'built')).headSha);
  };
  await land('old');
  const evening = fleet.openDashboard();
  await evening.shows('Since the run began');
  await evening.press('q').exited;
  expect(lastLooked(fleet.paths.run('test'))).not.toBeNull();

  await land('new');
  await fleet.ok('dispatch', 'asker');
  await expect.poll(fleet.ledger).toContain('Which port?');
  expect(await fleet.ok('report')).toMatch(/1 merged[\s\S]*new: Do new/);
  const morning = fleet.openDashboard();
  await morning.shows('Since you looked');
  await morning.shows(/1 merged: new +│/);
  await morning.shows('1 waiting for you: asker');
  await morning.shows('▸ Which port?');
  await morning.shows('▸ asker');
  await morning.press('H').shows('new: Do new');
  await morning.press('Esc').hides('Since you looked');
});

test('a plan gets its yes, an option is picked, and research is read', async () => {
  const fleet = await started();
  fleet.script({
    'search.builder': `printf '1. Index names\\n2. Add a box\\n' | "$PANEFLEET" plan --file - > "$STAGE/verdict"; stay`,
    'why.builder': `"$PANEFLEET" done --summary "$(printf 'One query a line.\\n\\nBatch them.')"`,
  });
  await fleet.add(
    'rates',
    `"$PANEFLEET" ask 'Drop the table?' --option No --option Yes; "$PANEFLEET" ask 'How many retries?' --option 3 --option 1 > "$STAGE/rates"; stay`,
  );
  const screen = fleet.openDashboard();

  await screen.press('d').shows('2 Yes');
  await screen.press('a').shows('rates asks');
  await fleet.ok('answer', 'rates', 'No');
  await screen.shows('How many retries?', '(1) 3');
  await screen.press('1').shows('no longer asks that');
  await screen.press('a').shows('rates asks');
  screen.press('2');
  await expect.poll(() => fleet.staged('rates')).toBe('1\n');

  await screen.press('N').shows('New task');
  await screen.type('Search').press('Tab', '→', '→').shows('waits for your yes');
  await screen
    .press('Tab', 'Tab')
    .type('big-model')
    .press('Enter')
    .shows(/│ 2\. Add a box/);
  expect(await fleet.unit('search')).toMatchObject({ kind: 'plan', model: 'big-model' });
  await screen.press('a').shows('Yes, build it');
  screen.press('Enter');
  await expect.poll(() => fleet.staged('verdict')).toContain('Yes, build it');

  await screen.press('N').shows('New task');
  await screen.type('Why').press('Tab', '←', 'Enter').shows('▸ why', '✓ answered');
  await screen.shows('Needs you: 1');
  await screen.press('a').shows('why · answer');
  await screen.shows(/^│ Batch them\./);
  await screen.press('Esc').hides('Needs you');
});

test('a refusal is allowed for its units, or for the repository', async () => {
  const fleet = await started();
  const park = 'mark "up-$PANEFLEET_UNIT"; gate go; "$PANEFLEET" park --class needs-human --why "No network"';
  const hosts = { one: 'a.example', two: 'a.example', three: 'b.example' };
  for (const [id, name] of Object.entries(hosts)) {
    fleet.script({ [`${id}.builder.1`]: park });
    await fleet.add(id);
    await fleet.ok('dispatch', id);
    await fleet.marked(`up-${id}`);
    const folder = attemptFolder(fleet.paths.attempt('test', (await fleet.pane(id)).key));
    spool(folder, { kind: 'refused', refusal: { what: 'host', name } });
  }
  fleet.open('go');
  const screen = fleet.openDashboard();
  await screen.shows('reach a.example', '2 units');
  await screen.shows('reach b.example', 'three');
  const config = () => readFileSync(join(fleet.repo.dir, 'panefleet.json'), 'utf8');

  await screen.click('reach a.example').press('a').shows('Allow it for these 2 units');
  await screen.press('2').shows('builders 2/3');
  expect(config()).not.toContain('a.example');
  await screen.shows('Needs you: 1');
  await screen.press('Tab', 'a', '3').shows('builders 3/3');
  expect(config()).toContain('b.example');
});

test('seven equal failures of setup are one item, with the log and another try each one key away', async () => {
  const setup = [
    'test -e ../../../mended || { echo "ERESOLVE left-pad@9"; seq 60; echo "See the log"; exit 1; }',
  ];
  const fleet = await started({ config: { setup } }, 7);
  const ids = Array.from({ length: 7 }, (_, n) => `unit-${n}`);
  for (const id of ids) await fleet.add(id);
  await fleet.run('dispatch', ...ids);
  const screen = fleet.openDashboard({ rows: 40 });
  await screen.shows('7 units');
  await screen.shows('Needs you: 1');

  await screen.press('Tab', 'l').shows('· setup');
  await screen.press('g').shows(/^│ ERESOLVE left-pad@9/);
  writeFileSync(join(fleet.repo.dir, '..', 'mended'), '');
  await screen.press('Esc').shows('7 units');
  await screen.press('r').shows('builders 7/7');
});

const DIALOG = `printf '%s\\n' 'Do you want to run ${'make target-NN '.repeat(6).replace(/NN/g, (_, at) => at)}now?' '❯ 1. Yes' '  2. Yes, and never ask again for make, in this folder or in any other one below it' '  3. No'; stay`;

test.for([
  [80, 24],
  [45, 24],
  [45, 14],
])(
  'at %i by %i a dialog is whole in the preview, and refuses a reply before any form',
  async ([columns, rows]) => {
    const fleet = await started();
    for (const id of ['quiet', 'one', 'other']) await fleet.add(id, id === 'one' ? DIALOG : undefined);
    await fleet.ok('dispatch', 'one');
    await expect.poll(async () => (await fleet.status()).attention).toHaveLength(1);
    const { question, options } = (await fleet.pane('one')).dialog;
    const screen = fleet.openDashboard({ columns, rows });
    const preview = () =>
      screen
        .lines()
        .map((line) => line.split('││').at(-1))
        .join('')
        .replace(/[│\s]/g, '');

    for (const words of [question, ...options])
      await expect.poll(preview).toContain(words.replaceAll(' ', ''));
    expect(screen.text().includes('││')).toBe(columns === 80);
    await screen.press('s').shows('one waits at a dialog');
    expect(screen.text()).not.toContain('Esc cancel');
  },
);

test('all of an 800-character question is in its form, where the cursor stands at the caret', async () => {
  const words = Array.from({ length: 100 }, (_, n) => `word${String(n).padStart(3, '0')}`);
  const fleet = await started();
  await fleet.add('one', `"$PANEFLEET" ask '${words.join(' ')}?' > "$STAGE/answer"; stay`);
  await fleet.add('two');
  const screen = fleet.openDashboard({ columns: 80, rows: 24 });
  await screen.press('d').shows('Needs you: 1');

  await screen.press('a').shows('▸ Answer');
  expect(words.filter((word) => !screen.text().includes(word))).toEqual([]);
  await screen.type('가나 yes').press('←').shows('▸ Answer', 'yes');
  const { active } = screen.emulator.buffer;
  await expect.poll(() => active.getLine(active.cursorY).getCell(active.cursorX).getChars()).toBe('s');
  const isShown = () => screen.output().lastIndexOf('\x1b[?25h') > screen.output().lastIndexOf('\x1b[?25l');
  expect(isShown()).toBe(true);
  await screen.press('Enter').hides('▸ Answer');
  expect(isShown()).toBe(false);
  await expect.poll(() => fleet.staged('answer')).toBe('가나 yes\n');

  await screen.press('e').shows('A worker is on one');
  await screen.press('j', 'X').shows(/^ [!✗] /, 'two');
  expect(screen.text()).not.toContain('Esc cancel');
});

test("the shell, the editor and the dev server open in the unit's checkout", async () => {
  const dev = `"${process.execPath}" -e 'require("http").createServer((_, r) => r.end(process.cwd())).listen(process.env.PORT, "127.0.0.1", () => console.log("serving"))'`;
  const fleet = await started({ config: { dev } });
  await fleet.add('one', 'build');
  const editor = join(fleet.stage, 'editor');
  writeFileSync(editor, '#!/bin/sh\necho "$PWD $*" > "$STAGE/edited"\n');
  chmodSync(editor, 0o755);
  const screen = fleet.openDashboard({ env: { SHELL: '/bin/sh', EDITOR: editor } });
  await screen.press('$').shows('one has no checkout yet');
  await screen.press('d').shows('one', '◇ built');
  const { worktree } = await fleet.unit('one');

  await screen.press('$').shows('"exit" returns');
  await screen.type('cat one.txt\r').shows('one 1');
  await screen.type('exit\r').shows('one', '◇ built');
  await screen.press('v').shows('one.txt');
  screen.press('E');
  await expect.poll(() => fleet.staged('edited')).toBe(`${worktree} ${worktree}/one.txt\n`);
  await screen.shows('against test/integration');

  await screen.press('Esc').shows('one', '◇ built');
  await screen.press('w').shows('running at http');
  const address = /running at (http\S+)/.exec(screen.text())[1];
  expect(await (await fetch(address.replace('localhost', '127.0.0.1'))).text()).toBe(worktree);
  await screen.press('w', '1').shows('serving');
  await screen.press('Ctrl-q').shows('running at http');
  await screen.press('w', '2').hides('running at');
});

test("the queue shows a check's output as it comes, the list a clash, and the timeline where the time went", async () => {
  const check =
    'test -e slow.txt || exit 0; echo first; until test -e "$STAGE/go"; do sleep 0.05; done; echo second; until test -e "$STAGE/end"; do sleep 0.05; done';
  const fleet = await started({ config: { checks: [check] } });
  for (const id of ['left', 'right']) await fleet.add(id, 'commit same.txt; "$PANEFLEET" done');
  for (const id of ['slow', 'last']) await fleet.add(id, 'build');
  const screen = fleet.openDashboard({ columns: 140, rows: 40 });
  await screen.press('d', 'j', 'd').shows('right', '◇ verified', 'clash: left');
  await screen.shows('clashes with left in same.txt');
  await screen.shows('left', '◇ verified');

  await screen.press('j', 'd', '5').shows('▸', 'running', 'verify slow');
  await screen.shows(/^│ first/);
  await fleet.ok('dispatch', 'last');
  await screen.shows('waiting', 'verify last');
  await screen.press('j').shows('▸', 'verify last');
  fleet.open('go');
  await screen.shows(/^│ second/);
  fleet.open('end');
  await screen.shows('Nothing is being checked');

  await screen.press('3').shows('Where the time went');
  await screen.shows(/\d+%/, '■');
});

test('the header tells notional dollars from paid ones, and when a usage limit is reset', async () => {
  const fleet = await started();
  await fleet.add('one');
  await fleet.ok('dispatch', 'one');
  const view = await fleet.status();
  const now = new Date(2030, 0, 7, 9, 30).getTime();
  const limits = [{ account: 'claude', until: now + 5 * 3_600_000, guessed: false }];
  const run = { ...view.run, limits, usage: { tokens: null, usd: 10, notional: 9 } };
  const headerAt = (width) =>
    header({ ...startingState({ width, height: 24 }, null, 'shop'), fleet: { ...view, run } }, { width, now })
      .rows.flat()
      .map(({ text }) => text)
      .join('');

  expect(headerAt(200)).toContain('$1.00 + $9.00 notional');
  for (const width of [200, 80, 45]) expect(headerAt(width)).toMatch(/claude.*limit.*14:30/);
});
