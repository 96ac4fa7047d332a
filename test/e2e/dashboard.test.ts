import { appendFileSync, chmodSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isAlive, makeFleet, scripted } from '../support/fleet.ts';

async function fleetOf(ids, { builders = 3, ...options } = {}) {
  const fleet = makeFleet(options);
  await fleet.init({ builders });
  for (const id of ids) await fleet.add(id);
  return fleet;
}

test('with no run it says how to begin, and a unit typed in one breath is added and dispatched', async () => {
  const fleet = makeFleet();
  const screen = fleet.openDashboard({ columns: 80, rows: 24 });
  await screen.shows('To begin, press N');

  await screen
    .press('n')
    .type('first')
    .press('Enter')
    .type('Say hello')
    .press('Enter')
    .shows('▸', 'first', 'queued');
  await screen.type('nsecond\rSay more\rd').shows('▸', 'second', 'building');
  await screen.shows('second waits');
  await screen.shows('builders 1/3', 'autopilot');
  await screen.shows('first', 'queued');
  expect(fleet.staged('second.builder.1.prompt')).toContain('Say more');
});

test('a held unit starts when a pane closes', async () => {
  const fleet = await fleetOf(['first', 'second'], { builders: 1 });
  const screen = fleet.openDashboard({ columns: 80, rows: 24 });

  await screen.press('d', 'j', 'd').shows('second', '◌ held');
  await screen.shows('builders 1/1', 'autopilot');
  await screen.press('k', 'x').shows('Close first?');
  await screen.press('n').hides('Close first?');
  await screen.press('x', 'y').shows('second', 'building');
  await screen.shows('first', 'stopped');
  await screen.press('j').shows('second waits');
  expect(fleet.peakLivePanes()).toBe(1);
});

test('each press of a cap key counts, and is written in the ledger header', async () => {
  const fleet = await fleetOf(['one'], { builders: 1 });
  const screen = fleet.openDashboard();

  await screen.press('+', '+', '=', '-').shows('builders 0/3', 'autopilot');
  await screen.press('>', '>', '<').shows('builders 0/3', 'reviewers 0/2');
  await expect.poll(fleet.ledger).toContain('WIP: builders=3 reviewers=2');
});

test('the preview follows the selected pane, in colour, with its next action', async () => {
  const fleet = await fleetOf([]);
  const checkpoint = join(fleet.stage, 'checkpoint.md');
  writeFileSync(checkpoint, '## NEXT EXACT ACTION\n\nWrite the jitter test\n');
  const script = `printf '\\033[31mred words\\033[0m\\n'; gate more; echo later words; "$PANEFLEET" checkpoint --file "$STAGE/checkpoint.md"; stay`;
  await fleet.add('one', script);
  const screen = fleet.openDashboard();

  await screen.press('d').shows('red words');
  expect(screen.cellAt('red words').getFgColor()).toBe(1);
  fleet.open('more');
  await screen.shows('later words');
  await screen.shows('next: Write the jitter test');
});

test('respawn asks before it ends a live agent, and a dead one shows why it ended', async () => {
  const fleet = await fleetOf(['one']);
  fleet.script({ 'one.builder.2': 'echo out of luck; exit 7' });
  const screen = fleet.openDashboard();
  await screen.press('d').shows('one waits');

  await screen.press('r').shows('Respawn one?');
  await screen.press('y').shows('one', '■ stopped');
  await screen.shows('Needs you: 1');
  expect(await isAlive(fleet.staged('pids.builder').split('\n')[0])).toBe(false);
  await screen.press('r').shows('builder 3');
});

test('the cursor moves by key, wheel and click, and the list scrolls', async () => {
  const ids = Array.from({ length: 20 }, (_, n) => `unit-${n + 1}`);
  const fleet = await fleetOf(ids);
  const screen = fleet.openDashboard({ columns: 80, rows: 24 });
  await screen.shows('▸ unit-1 ');

  await screen.press('↓', 'j', 'j', '↑').shows('▸ unit-3 ');
  await screen.press('G').shows('▸ unit-20');
  await screen.hides(/^│ +unit-1 /);
  await screen.press('g').shows('1 of 20');
  await screen.press('PgDn').shows('14 of 20');
  await screen.press('PgUp', 'End').shows('20 of 20');
  await screen.press('Home').wheel('down').shows('▸ unit-2 ');
  await screen.click('unit-5').shows('▸ unit-5 ');
  await screen.click('dispatch').shows('unit-5', 'building');
  await screen.click('2 Panes').shows('▸ unit-5', '─');
});

test('the filter narrows as it is typed, and keys act on all marked units', async () => {
  const fleet = await fleetOf(['api', 'web', 'api-v2']);
  const screen = fleet.openDashboard();

  await screen.press('/').type('apx').shows('No unit matches');
  await screen.press('Backspace', '↓').shows('2 of 2');
  await screen.hides('web', '○ queued');
  await screen.press('Enter', '*').shows('2 marked');
  await screen.press('d').shows('builders 2/3', 'autopilot');
  await screen.press('Esc').shows('web', '○ queued');

  await screen.press('Space', 'g', 'Space', 'x').shows('Close 2 units?');
  await screen.press('y').shows('builders 0/3', 'autopilot');
  await screen.press('/').type('web').press('Esc').shows('2 of 3');
});

test('a unit stays under the cursor when it no longer passes the filter, or others go', async () => {
  const fleet = await fleetOf(['one', 'two', 'three']);
  const screen = fleet.openDashboard();
  await screen.press('/').type('queued').press('Enter', 'j').shows('▸ two');

  await fleet.ok('dispatch', 'two');
  await fleet.ok('drop', 'one');
  await screen.shows('1 of 2');
  await screen.shows('▸ two', 'building');
});

test('the form takes lines, a paste, criteria, an agent and dependencies', async () => {
  const fleet = await fleetOf(['base', 'other'], { config: { agents: { second: scripted('second') } } });
  const screen = fleet.openDashboard();
  await screen.press('n', 'Enter').shows('▸ Prompt');
  await screen.press('Enter').shows('Prompt cannot be empty.');

  screen
    .press('Shift-Tab')
    .type('new')
    .press('Enter')
    .type('line one')
    .press('Ctrl-j')
    .type('line 2')
    .press('Alt-Enter');
  await screen.paste('pasted\rq and $(rm)\t한글').shows('q and $(rm)');
  screen
    .press('Tab')
    .type('It builds')
    .press('Ctrl-j')
    .type('It runs')
    .press('Tab', '→', '→', '→', '←', 'Tab');
  await screen.type('oth').press('Space').shows('[x] other');
  await screen.press('Tab', '→', 'Shift-Tab', 'Enter').shows('▸', 'new', 'queued');

  const unit = await fleet.unit('new');
  expect(readFileSync(unit.promptFile, 'utf8')).toBe('line one\nline 2\npasted\nq and $(rm)\t한글');
  expect(unit).toMatchObject({ agent: 'second', after: ['other'], fix: true });
  expect(unit.criteria.map(({ text }) => text)).toEqual(['It builds', 'It runs']);
});

test('a refused form comes back as it was typed, and so can a cancelled one', async () => {
  const fleet = await fleetOf(['taken']);
  const screen = fleet.openDashboard();

  await screen.press('n').shows('New unit');
  await screen.type('taken\rA long thought\r').shows(/taken/, /already/);
  await screen.shows('A long thought');
  await screen.press('Esc').hides('A long thought');
  await screen.press('Ctrl-r').type('-2').press('Enter').shows('▸ taken-2');
  await screen.shows('A long thought');
});

test('a task is edited with the usual keys, or in $EDITOR; a unit can be dropped', async () => {
  const fleet = await fleetOf(['one']);
  const editor = join(fleet.stage, 'my editor');
  writeFileSync(editor, '#!/bin/sh\necho in the editor; read line; printf "\\n%s\\n" "$line" >> "$1"\n');
  chmodSync(editor, 0o755);
  const screen = fleet.openDashboard({ env: { EDITOR: `'${editor}'` } });

  await screen.press('e').shows('Prompt', 'Do one');
  await screen
    .press('Ctrl-w')
    .type('two!')
    .press('Backspace', 'Home', 'Delete')
    .type('G')
    .shows('Prompt', 'Go two');
  await screen
    .press('End', 'Ctrl-j')
    .type('junk')
    .press('Ctrl-u')
    .type('more')
    .press('↑', 'Ctrl-a')
    .type('> ')
    .shows('> Go two');
  await screen.press('↓', 'Ctrl-e').type('.').press('Ctrl-g').shows('in the editor');
  await screen.type('from the editor\r').shows('│ from the editor');
  await screen.press('Enter').shows('one · > Go two');
  expect(readFileSync((await fleet.unit('one')).promptFile, 'utf8')).toBe('> Go two\nmore.\nfrom the editor');

  await screen.press('D', 'y').shows('No units yet');
});

test('a paste outside a field is not taken for keys', async () => {
  const fleet = await fleetOf(['one', 'two']);
  const screen = fleet.openDashboard();
  await screen.paste('dq').press('j').shows('▸ two');
  expect((await fleet.unit('one')).state).toBe('queued');
});

test('tiles show every live pane, and keys act on the one under the cursor', async () => {
  const fleet = await fleetOf(['one', 'two', 'three']);
  await fleet.ok('dispatch', 'one', 'two', 'three');
  const screen = fleet.openDashboard();

  await screen.press('2').shows('one waits', 'two waits');
  await screen.shows('three waits');
  await screen.press('→', '→', '←', 'x').shows('Close two?');
  await screen.press('y').hides('two waits');
  await screen.press('x').shows('No unit is selected');
  await screen.press('3').shows('peak 3');
  await screen.shows('two', 'stopped', '■■');
  await screen.press('1').shows('▸ two');
});

test('the ledger follows, scrolls, searches and filters by unit', async () => {
  const fleet = await fleetOf(['one', 'two']);
  const write = (unit, text) => appendFileSync(fleet.ledgerFile(), `09:00Z · ${unit} · ${text}\n`);
  for (let n = 1; n <= 300; n++) write(n % 2 ? 'one' : 'two', `note ${n}${n % 100 === 50 ? ' needle' : ''}.`);
  const screen = fleet.openDashboard();

  await screen.press('4').shows('following');
  write('one', 'fresh news');
  await screen.shows('fresh news');
  await screen.wheel('up').hides('following');
  await screen.press('g').shows('RUN: test');
  await screen.press('G', '/').type('NEEDLE').press('Enter').shows('note 250 needle');
  await screen.press('N').shows('note 150 needle');
  await screen.press('N', 'N', 'n').shows('note 50 needle');
  await screen.press('Esc').shows('following');

  await screen.press('f').shows('only one');
  await screen.hides('note 300');
  await screen.press('→').shows('note 300');
  await screen.hides('fresh news');
  await screen.press('←').shows('fresh news');
});

test('two dashboards are open at once, and outlive the supervisor', async () => {
  const fleet = await fleetOf(['two']);
  await fleet.add('one', 'echo before; gate more; echo after the crash; stay');
  const [left, right] = [fleet.openDashboard(), fleet.openDashboard()];
  await left.press('j', 'd').shows('before');
  await right.press('j').shows('before');

  await fleet.crash();
  fleet.open('more');
  await left.shows('after the crash');
  await right.press('k', 'd').shows('two waits');
  await left.shows('builders 2/3', 'autopilot');
});

test('stop ends every agent, and resume picks them up again', async () => {
  const fleet = await fleetOf(['one', 'two', 'three']);
  const screen = fleet.openDashboard();
  await screen.press('*', 'd').shows('builders 3/3', 'autopilot');
  await expect.poll(() => fleet.staged('pids.builder').trim().split('\n')).toHaveLength(3);

  await screen.press('Q').shows('3 live panes');
  await screen.press('y').shows('supervisor stopped');
  await screen.hides('● building');
  for (const pid of fleet.staged('pids.builder').trim().split('\n')) expect(await isAlive(pid)).toBe(false);
  await screen.press('U').shows('builders 3/3', 'autopilot');
});

test('help and the cursor answer while the supervisor is frozen, and a dashboard opened then says so', async () => {
  const fleet = await fleetOf(['one', 'two']);
  const screen = fleet.openDashboard();
  await screen.shows('▸ one');
  const { supervisorPid } = (await fleet.status()).run;

  process.kill(supervisorPid, 'SIGSTOP');
  const late = fleet.openDashboard();
  try {
    await screen.press('d', 'j').shows('▸ two');
    await screen.shows('dispatch…');
    await screen.press('?').shows('Everyday');
    await late.shows('The supervisor has not answered yet');
  } finally {
    process.kill(supervisorPid, 'SIGCONT');
  }
  await late.shows('one', '● building');
});

test('a journal that cannot be read is named', async () => {
  const fleet = await fleetOf(['one']);
  await fleet.ok('stop');
  const journal = fleet.paths.journal('test');
  writeFileSync(journal, `not JSON\n${readFileSync(journal, 'utf8')}`);
  const screen = fleet.openDashboard({ columns: 160 });

  await screen.shows('The run cannot be read.');
  await screen.shows('journal.jsonl');
});
