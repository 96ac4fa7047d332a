import { expect, test } from 'vitest';
import { makeFleet } from '../support/fleet.ts';
import { checkoutAt } from '../support/repo.ts';

const numbered = (change = {}) =>
  Array.from({ length: 40 }, (_, n) => `${change[n + 1] ?? `line ${n + 1}`}\n`).join('');

async function withUnit(script, options = {}) {
  const fleet = makeFleet(options);
  await fleet.init();
  await fleet.add('one', script);
  await fleet.ok('dispatch', 'one');
  return fleet;
}

test('comments on lines outlast slips, a quit and a moving diff, and go to the builder as one reply', async () => {
  const changed = numbered({ 2: 'second', 30: 'thirtieth' });
  const fleet = await withUnit(
    `printf '${changed}' >a.txt; git add a.txt; commit b.txt other; "$PANEFLEET" done`,
    { files: { 'a.txt': numbered() } },
  );
  const { worktree, headSha } = await fleet.reaches('one', 'built');
  fleet.script({ 'one.builder.2': 'mark told; stay' });
  let screen = fleet.openDashboard();

  await screen.press('v').shows('2 files');
  await screen.press('→').shows('▸', 'A b.txt');
  await screen.press('←', ']', ']', '[', ']').shows('▸', '-line 30');
  await screen.press('V', 'j').shows('2 lines selected');
  await screen.press('Esc').hides('selected');
  await screen.press('Space', 'k', 'c').type('Spell it\r').shows('» Spell it');
  await screen.press('Enter').type(' out\r').shows('» Spell it out');
  await screen.press('d').hides('Spell it out');
  await screen.click('+other').press('c').type('Other than what?\r').shows('1 comment');
  await screen.press('g', ']', 'j', 'c').type('Half a thought').shows('1 draft');
  await screen.kill('SIGKILL');

  const moved = checkoutAt(worktree).commit({ 'a.txt': `new top\n${changed}`, 'b.txt': 'rewritten\n' });
  await expect.poll(async () => (await fleet.unit('one')).headSha).toBe(moved);
  screen = fleet.openDashboard({ rows: 50 });
  await screen.press('v', 'u').shows('2 comments, 1 draft');
  const under = (text) => screen.lines()[screen.lines().findIndex((line) => line.includes(text)) + 1];
  expect(under('31 +thirtieth')).toContain('» Spell it out');
  await screen.press('}').shows('▸', 'On b.txt:1', 'not in this diff');
  await screen.press('{', '{').shows('▸', 'Draft');

  await screen.press('s').type('And hurry\r').hides('2 comments');
  await fleet.marked('told');
  await screen.press('v').shows('─ 1 draft');
  const at = `at ${headSha.slice(0, 7)}`;
  const prompt = fleet.staged('one.builder.2.prompt').replace(/^ +/gm, '');
  expect(prompt).toContain(`On a.txt:30 ${at}:\n> -line 30\n> +thirtieth\nSpell it out`);
  expect(prompt).toContain(`On b.txt:1 ${at}:\n> +other\nOther than what?`);
  expect(prompt).toContain('And hurry');
  expect(prompt).not.toContain('Half a thought');
  expect(fleet.ledger().match(/reply by/g)).toHaveLength(1);
});

test('a live unit shows its uncommitted work in colour, generated files last, and none of it can be approved', async () => {
  const script = `commit yarn.lock locked; sed -i.old 's/total/mean/' a.ts; rm a.ts.old; echo fresh >z.txt; mark edited
    gate more; echo later >>z.txt; mark more-edited; stay`;
  const fleet = await withUnit(script, { files: { 'a.ts': numbered({ 20: 'const sum = total(1);' }) } });
  await fleet.marked('edited');
  const screen = fleet.openDashboard({ columns: 80, rows: 30 });

  await screen.press('v').shows('one at', '+ uncommitted');
  await screen.shows('+fresh');
  await screen.shows('Generated, 1 changed line');
  expect(screen.text()).toMatch(/\+fresh.*━ yarn\.lock/s);
  await expect.poll(() => screen.cellAt('const sum = total').getFgColor()).toBe(1);
  await expect.poll(() => screen.cellAt('const sum = mean').getFgColor()).toBe(5);
  expect(['mean', 'sum = mean'].map((text) => Boolean(screen.cellAt(text).isInverse()))).toEqual([
    true,
    false,
  ]);
  for (const key of ['A', 'L', 'm']) {
    await screen.press(key).shows('uncommitted work in it');
    await screen.press('j').hides('uncommitted work in it');
  }

  await screen.press('G', 'Enter').shows('+locked');
  await screen.press('f', '1', 'e').shows(' line 3 ');
  await screen.press('z').shows('Folded, 2 changed lines');
  fleet.open('more');
  await fleet.marked('more-edited');
  await screen.press('v').shows('+later');
  await screen.shows('+locked');
  await screen.resize(45, 24).press('W').hides('uncommitted');
  await screen.shows('1 of 1 file');
});

test("a rejection takes the comments along, and after a conflict repair b shows the unit's own change", async () => {
  const fleet = await withUnit('commit shared.txt mine; commit own.txt own; "$PANEFLEET" done');
  await fleet.add('two', 'commit shared.txt theirs; commit others.txt; "$PANEFLEET" done');
  await fleet.ok('dispatch', 'two');
  await fleet.ok('land', 'two', '--sha', (await fleet.reaches('two', 'built')).headSha);
  await fleet.reaches('two', 'merged');
  await fleet.reaches('one', 'built');
  fleet.script({ 'one.builder.2': 'git merge test/integration; commit shared.txt both; "$PANEFLEET" done' });
  const screen = fleet.openDashboard();

  await screen.shows('two');
  await screen.type('/one\r').press('v', 'c').type('Merge BASE first\r').shows('1 comment');
  await screen.press('X', 'Enter').hides('1 comment');
  await fleet.reaches('one', 'rejected');
  await fleet.ok('dispatch', 'one');
  await fleet.reaches('one', 'built');
  expect(fleet.staged('one.builder.2.prompt')).toMatch(/On own\.txt:1 at \w+:\s+> \+own\s+Merge BASE first/);

  await screen.press('v', 'b').shows('last reviewed');
  await screen.shows('+both');
  await screen.shows('1 of 1 file');
  await screen.press('i').shows('an earlier head');
});
