import { expect, test } from 'vitest';
import { makeFleet, scripted } from '../support/fleet.ts';
import { checkoutAt } from '../support/repo.ts';

async function withBuilt(script = 'build', options = {}) {
  const fleet = makeFleet(options);
  await fleet.init();
  await fleet.add('one', script);
  await fleet.ok('dispatch', 'one');
  return { fleet, unit: await fleet.reaches('one', 'built') };
}

test('the inbox lists what waits longest first, rings, and is answered without attaching', async () => {
  const fleet = makeFleet();
  await fleet.init();
  const asks = (question) => `gate "$PANEFLEET_UNIT"; echo "got $("$PANEFLEET" ask '${question}')"; stay`;
  await fleet.add('late', asks('Tabs or spaces?'));
  await fleet.add('early', asks('Which port?'));
  const screen = fleet.openDashboard();
  await screen.press('Tab').shows('Nothing is waiting for you');
  await screen.press('*', 'd').shows('builders 2/3', 'autopilot');
  await screen.hides('Needs you');

  fleet.open('early');
  await screen.shows('Needs you: 1');
  expect(screen.output()).toContain('\x1b]9;panefleet: early needs you: Which port?\x07\x07');
  fleet.open('late');
  await screen.shows('Needs you: 2');

  await screen.press('Tab').shows('▸ Which port?', 'early', 'question');
  await screen.press('Tab', 'Shift-Tab', 'a').shows('Answer early');
  await screen.type('8080\r').shows('got 8080');
  await screen.shows('Needs you: 1');
});

const MENU = `
menu() { printf '\\033[2J\\033[H%s\\n❯ 1. Yes\\n  2. No\\n' "$1"; }
stty -icanon -echo
menu 'Do you want to run ls?'
{ gate change; menu 'Do you want to run rm?'; } &
key=$(dd bs=1 count=1 2>/dev/null); echo "$key" > "$STAGE/picked"; printf '\\033[2J\\033[Hpicked %s\\n' "$key"; stay`;

test("an option is picked in an agent's dialog only while that dialog is the one shown", async () => {
  const fleet = makeFleet();
  await fleet.init();
  await fleet.add('one', MENU);
  const screen = fleet.openDashboard();
  await screen.press('d').shows('Needs you: 1');

  await screen.press('a').shows('one asks');
  fleet.open('change');
  await screen.shows('run rm?');
  await screen.press('1').shows('no longer the one on the screen');
  expect(fleet.staged('picked')).toBe('');

  await screen.shows('dialog', 'run rm?');
  await screen.press('a', 'j', 'k', '↓', 'Enter').shows('picked 2');
});

test('a message is typed into the agent', async () => {
  const fleet = makeFleet();
  await fleet.init();
  await fleet.add('one', 'echo listening; read line; echo "heard $line"; stay');
  const screen = fleet.openDashboard();
  await screen.press('d').shows('listening');
  await screen.press('s').type('mind the tests\r').shows('heard mind the tests');
});

test('a head is read, approved, merged, promoted and cleaned from the keyboard', async () => {
  const { fleet, unit } = await withBuilt();
  const screen = fleet.openDashboard();
  const sha = unit.headSha.slice(0, 7);

  await screen.press('v').shows(`one at ${sha}`, 'against test/integration');
  await screen.shows('+one 1');
  await screen.press('A').shows('Approve one?');
  await screen.press('y').shows('m merge');
  await screen.press('m', 'y', 'Esc').shows('one', '✓ merged');
  await screen.shows('all merged');
  await expect.poll(screen.output).toContain('panefleet: test: all merged');
  await screen.press('v').shows('+one 1');

  fleet.repo.commit({ 'news.txt': 'from main\n' });
  await screen.press('1', 'S').shows('Sync?');
  screen.press('y');
  await expect.poll(() => fleet.repo.git('ls-tree', '--name-only', 'test/integration')).toContain('news.txt');
  await screen.hides('sync…');
  await screen.press('M', 'y').hides('Promote?');
  await expect.poll(() => fleet.repo.git('ls-tree', '--name-only', 'main')).toContain('one.txt');
  await screen.hides('promote…');
  await screen.press('C').shows('Clean?');
  await screen.press('y').shows('✓\u00a0cleaned\u00a0up');
});

test('an approval in the diff is of the head on screen, and is refused once the branch has moved', async () => {
  const { fleet, unit } = await withBuilt();
  const screen = fleet.openDashboard();
  await screen.press('v').shows('+one 1');

  const moved = checkoutAt(unit.worktree).commit({ 'unseen.txt': 'not reviewed\n' });
  await screen.shows(`head is now ${moved.slice(0, 7)}`);
  await fleet.reaches('one', 'built');
  await screen.press('A').shows(/^ [!✗] /, moved.slice(0, 7));
  expect((await fleet.unit('one')).state).toBe('built');

  await screen.press('v').shows('+not reviewed');
  await screen.press('A', 'y').shows('m merge');
  await screen.press('Esc').shows('Units', '─');
  await screen.press('X').shows('Reject one');
  await screen.type('Too long\r').shows('one', '✗ rejected');
});

test('a branch that is moved from elsewhere is an incident, until that is acknowledged', async () => {
  const { fleet, unit } = await withBuilt();
  const screen = fleet.openDashboard();
  const { git } = fleet.repo;
  git(
    'update-ref',
    `refs/heads/${unit.branch}`,
    git('commit-tree', '-p', unit.headSha, '-m', 'Slipped in', `${unit.headSha}^{tree}`),
  );

  await screen.shows('┄ incident');
  await screen.press('K').hides('┄ incident');
});

test('the details have the flags, criteria, attempts and cost, and lead to logs and transcripts', async () => {
  const fleet = makeFleet({ config: { checks: ['echo checked-$((6*7))'] } });
  await fleet.init();
  const manifest = '{"criteria":[{"id":"C1","status":"met","evidence":"seen running"}]}';
  const script = `echo last words; "$PANEFLEET" usage --tokens 1200 --usd 0.5; echo '${manifest}' > "$STAGE/m"; build --manifest "$STAGE/m"`;
  await fleet.add('one', script, '--criterion', 'It runs');
  const screen = fleet.openDashboard();
  await screen.press('d').shows('one', '◇ verified');

  await screen.press('Enter').shows('Steps', '✓\u00a0verified', '○\u00a0reviewed');
  await screen.shows('✓ C1 It runs', 'seen running');
  await screen.shows('Cost', '$0.50, 1200 tokens');
  await screen.shows('builder 1', 'reported');
  await screen.click('echo checked').shows('checked-42');
  await screen.press('l').shows('Transcripts and logs of one');
  await screen.press('1').shows('last words');
  await screen.press('l', '3').shows('Do one');
  await screen.press('Esc').shows('one · details');
});

test('triage, review, a spent budget, a grant, park and unpark', async () => {
  const config = { agents: { judge: scripted('judge') }, reviewers: ['judge'], limits: { rounds: 1 } };
  const fleet = makeFleet({ config });
  await fleet.init();
  fleet.script({
    triager: 'gate triaged; "$PANEFLEET" verdict build --size S',
    reviewer: '"$PANEFLEET" verdict fail --finding Wrong',
  });
  await fleet.add('one', 'build');
  await fleet.add('two');
  const screen = fleet.openDashboard();

  await screen.press('t').shows('one', '◔ triaging');
  await screen.shows('two', '○ queued');
  await screen.press('T', 'y').shows('two', '◔ triaging');
  fleet.open('triaged');
  await screen.hides('◔ triaging');
  await screen.press('d').shows('one', '◇ built');
  await screen.press('R').shows('┄ budget');
  await screen.press('o').type('Nearly there\r').shows('one', '✗ rejected');
  expect(fleet.ledger()).toContain('Nearly there');

  await screen.press('j', 'p').type('Same as one').press('Tab', '→', '→', 'Enter').shows('two', '□ parked');
  expect((await fleet.unit('two')).park).toEqual({ class: 'duplicate', why: 'Same as one' });
  await screen.press('u').shows('two', '○ queued');
});

test('autopilot finishes work, which stays marked until it is seen, even by another dashboard', async () => {
  const fleet = makeFleet({ config: { agents: { judge: scripted('judge') }, reviewers: ['judge'] } });
  await fleet.init();
  fleet.script({ builder: 'build', reviewer: '"$PANEFLEET" verdict pass' });
  for (const id of ['one', 'two', 'three']) await fleet.add(id);
  const screen = fleet.openDashboard();

  await screen.press('P', 'y').shows('autopilot on');
  await screen.shows('all merged');
  await screen.shows('two', '• ✓ merged');
  await screen.press('P').shows('autopilot off');
  await screen.press('Tab').shows('▸ two');
  await screen.hides('two', '•');
  await screen.press('q').exited;

  const later = fleet.openDashboard();
  await later.shows('three', '• ✓ merged');
  await later.hides('two', '•');
});
