import { expect, test } from 'vitest';
import { makeFleet } from '../../support/fleet.ts';

test('a question is answered once, for every later attempt too', async () => {
  const fleet = makeFleet();
  await fleet.add(
    'a',
    '"$PANEFLEET" ask "Tabs or spaces?" >"$STAGE/again" &\n"$PANEFLEET" ask "Tabs or spaces?" >"$STAGE/answer$PANEFLEET_ATTEMPT"; stay',
  );
  await fleet.ok('dispatch', 'a');
  await expect
    .poll(async () => (await fleet.status()).attention)
    .toMatchObject([{ kind: 'question', text: 'Tabs or spaces?' }]);
  expect((await fleet.pane('a')).activity).toBe('needs-input');

  await fleet.crash();
  await fleet.ok('answer', 'a', 'Spaces');
  await expect.poll(() => fleet.staged('answer1') + fleet.staged('again')).toBe('Spaces\nSpaces\n');
  expect((await fleet.run('answer', 'a', 'Tabs')).status).toBe(3);

  await fleet.ok('respawn', 'a');
  await expect.poll(() => fleet.staged('answer2')).toBe('Spaces\n');
  expect(fleet.staged('a.builder.2.prompt')).toMatch(/Tabs or spaces\?\s+Answer: Spaces/);
  expect(fleet.ledger().match(/question from/g)).toHaveLength(1);
});

test('an unanswered question parks, frees the slot, and is answered from a later run', async () => {
  const fleet = makeFleet({ config: { limits: { questionMinutes: 0.01 } } });
  await fleet.init({ builders: 1 });
  await fleet.add('a', 'commit colour.txt "$("$PANEFLEET" ask "Which colour?")"; "$PANEFLEET" done');
  await fleet.ok('dispatch', 'a');
  expect((await fleet.reaches('a', 'parked')).park).toEqual({
    class: 'needs-human',
    why: expect.stringContaining('Which colour?'),
  });
  expect((await fleet.status()).panes).toEqual([]);

  await fleet.ok('stop');
  await fleet.ok('init', '--run', 'later');
  await fleet.ok('answer', 'a', 'Green');
  const { branch } = await fleet.reaches('a', 'built');
  expect(fleet.repo.git('show', `${branch}:colour.txt`)).toBe('Green');
});

test('an unanswered dialog parks with its question', async () => {
  const fleet = makeFleet({ config: { limits: { questionMinutes: 0.01 } } });
  await fleet.add('a', 'printf "Trust this folder? [y/N]"; stay');
  await fleet.ok('dispatch', 'a');
  expect((await fleet.reaches('a', 'parked')).park.why).toContain('Trust this folder?');
});

test('the notify command hears of a question and of the end, with no dashboard open', async () => {
  const fleet = makeFleet({
    config: { notify: 'echo "$PANEFLEET_EVENT $PANEFLEET_MESSAGE" >>"$STAGE/notified"' },
  });
  await fleet.init();
  await fleet.add('a', `"$PANEFLEET" ask '$(touch pwned)?'; "$PANEFLEET" park --class duplicate --why twice`);
  await fleet.ok('dispatch', 'a');
  await expect.poll(() => fleet.staged('notified')).toBe('question a: $(touch pwned)?\n');
  await fleet.ok('answer', 'a', 'No');
  await expect
    .poll(() => fleet.staged('notified'))
    .toBe('question a: $(touch pwned)?\noutcome Run test ended DRY-WITH-PARKED.\n');
});
