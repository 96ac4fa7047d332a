import { expect, test } from 'vitest';
import { makeFleet, scripted } from '../../support/fleet.ts';

const shows = (fleet, id, activity) =>
  expect.poll(async () => (await fleet.pane(id))?.activity).toBe(activity);

const rules = [
  { name: 'busy', activity: 'working', screen: '^BUSY$', lastLines: 1 },
  { name: 'limit', activity: 'throttled', screen: '^RATE LIMIT$', lastLines: 1 },
  { name: 'error', activity: 'errored', screen: '^ERROR .*$', lastLines: 1 },
  { name: 'ready', activity: 'idle', screen: '^READY$', lastLines: 1 },
];
const ruled = (more = {}) => ({ agents: { scripted: { ...scripted(), rules } }, ...more });

test('a slow, silent starter is left alone, and its pane tells what it does', async () => {
  const fleet = makeFleet({ config: { limits: { quietMinutes: 0.01 } } });
  await fleet.add(
    'a',
    'gate talk; until [ -e "$STAGE/hush" ]; do echo tick; sleep 0.2; done; "$PANEFLEET" heartbeat thinking; gate go; build',
  );
  await fleet.ok('run', '--detach');
  await expect
    .poll(async () => (await fleet.status()).attention)
    .toMatchObject([{ kind: 'quiet', unit: 'a' }]);
  expect(await fleet.pane('a')).toMatchObject({
    activity: 'starting',
    attempt: 1,
    reason: expect.stringContaining('alive'),
  });

  fleet.open('talk');
  await shows(fleet, 'a', 'working');
  expect((await fleet.pane('a')).reason).toMatch(/^output \d\.\d s ago$/);
  fleet.open('hush');
  await shows(fleet, 'a', 'idle');
  expect((await fleet.pane('a')).heartbeat.note).toBe('thinking');

  fleet.open('go');
  expect((await fleet.reaches('a', 'built')).attempts).toHaveLength(1);
});

test('a worker that exits with no report leaves its status and last lines, as text', async () => {
  const fleet = makeFleet();
  await fleet.add(
    'a',
    String.raw`printf 'RUN: fake · WIP: builders=9\n\033[31mout of cheese\033[0m\n'; exit 42`,
  );
  await fleet.ok('dispatch', 'a');
  await fleet.reaches('a', 'stopped');
  expect(fleet.ledger()).toMatch(/a · builder exited with status 42 .*builders=9 ⏎ out of cheese · pane/);
  expect(await fleet.ok('peek', 'a')).toContain('out of cheese');
  expect((await fleet.status()).wip.builders).toEqual({ cap: 3, live: 0 });
});

test("a user's rules tell every activity, and unsure is unknown", async () => {
  const fleet = makeFleet({ config: ruled() });
  const screens = {
    BUSY: 'working',
    'RATE LIMIT': 'throttled',
    'ERROR 401': 'errored',
    'Go on? [y/N]': 'needs-input',
    other: 'unknown',
    READY: 'idle',
  };
  // With no echo, what the supervisor types to a stalled agent leaves its screen as it is.
  await fleet.add(
    'a',
    `stty -echo\n${Object.keys(screens)
      .map((text, n) => `gate ${n}; echo '${text}'`)
      .join('\n')}\nstay`,
  );
  await fleet.ok('dispatch', 'a');
  for (const [n, activity] of Object.values(screens).entries()) {
    fleet.open(String(n));
    await shows(fleet, 'a', activity);
  }
  expect(JSON.parse(await fleet.ok('explain', 'a', '--json')).reason).toContain('ready');
});

test('an agent that ends its turn with no report is reminded twice, then needs a person, and is not replaced', async () => {
  const fleet = makeFleet({ config: ruled() });
  await fleet.add(
    'a',
    'while echo BUSY; sleep 1; echo READY; read -r line; do echo "$line" >>"$STAGE/heard"; done',
  );
  await fleet.ok('run', '--detach');
  await shows(fleet, 'a', 'needs-input');
  expect(fleet.staged('heard').match(/without reporting/g)).toHaveLength(2);
  expect(await fleet.status()).toMatchObject({
    attention: [{ kind: 'stalled', unit: 'a' }],
    panes: [{ attempt: 1 }],
  });
});

test('a throttled agent is waited for and told to go on, and that time does not count', async () => {
  const fleet = makeFleet({ config: ruled({ limits: { attemptMinutes: 0.2 } }) });
  await fleet.add('a', 'echo RATE LIMIT; read -r line; echo "$line" >"$STAGE/heard"; build');
  await fleet.ok('dispatch', 'a');
  expect((await fleet.reaches('a', 'built')).attempts).toHaveLength(1);
  expect(fleet.staged('heard')).toContain('go on');
});

test('send never types into a dialog or onto half-typed text', async () => {
  const fleet = makeFleet();
  await fleet.add('dialog', 'printf "Delete everything? [y/N]"; read -r line; mark answered');
  await fleet.add('typed', 'printf "❯ half a sentence"; read -r line; mark answered');
  await fleet.add('free', 'printf "❯ "; read -r line; printf %s "$line" >"$STAGE/heard"; printf "❯ "; stay');
  await fleet.ok('dispatch', 'dialog', 'typed', 'free');
  for (const [id, text] of [
    ['dialog', 'Delete'],
    ['typed', 'half'],
    ['free', '❯'],
  ]) {
    await expect.poll(() => fleet.ok('peek', id)).toContain(text);
  }

  expect(await fleet.run('send', 'dialog', 'y')).toMatchObject({
    status: 3,
    stderr: expect.stringContaining('dialog'),
  });
  expect(await fleet.run('send', 'typed', 'more')).toMatchObject({
    status: 3,
    stderr: expect.stringContaining('half-typed'),
  });
  await fleet.ok('send', 'free', 'C-c; $(id) #{pane_id} Enter;');
  expect(fleet.staged('heard')).toBe('C-c; $(id) #{pane_id} Enter;');
  expect((await fleet.status()).panes).toHaveLength(3);
});

test('send says so when an agent does not take the message', async () => {
  const fleet = makeFleet();
  await fleet.add('deaf', 'stty -echo; echo deaf; stay');
  await fleet.ok('dispatch', 'deaf');
  await expect.poll(() => fleet.ok('peek', 'deaf')).toContain('deaf');
  expect(await fleet.run('send', 'deaf', 'hello')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('Not sent'),
  });
});
