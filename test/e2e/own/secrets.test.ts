import { spawnSync } from 'node:child_process';
import { generateKeyPairSync } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { contract } from '../../missions/project.ts';
import { makeFleet } from '../../support/fleet.ts';
import { githubFleet } from '../../support/github/fleet.ts';

const SECRETS = {
  DATABASE_URL: 'postgres://app:marlin-4711@localhost/app',
  ANTHROPIC_API_KEY: 'tuna-0815-made-up',
  STRIPE_SECRET_KEY: 'herring-42-made-up',
};
const IN_COPY = 'sardine-2718';
const ANY = `marlin-4711|tuna-0815|herring-42|${IN_COPY}`;

const filesHolding = (...folders) =>
  spawnSync('grep', ['-rlE', ANY, ...folders], { encoding: 'utf8' }).stdout;

test('credentials reach no pane and no check unless listed, and a failure names what was withheld', async () => {
  const fleet = makeFleet({
    env: { ...SECRETS, PGPASSWORD: 'made-up', SLACK_BOT_TOKEN: 'made-up' },
    config: {
      passEnv: ['PGPASSWORD'],
      checks: ['env >"$STAGE/check"; test ! -e a.txt || test -n "$STRIPE_SECRET_KEY"'],
    },
  });
  await fleet.add('a', 'env >"$STAGE/pane"; build');
  await fleet.ok('dispatch', 'a');

  const { findings } = await fleet.reaches('a', 'rejected');

  const got = (name) =>
    fleet
      .staged(name)
      .match(/^(DATABASE_URL|ANTHROPIC_API_KEY|STRIPE\w+|PGPASSWORD|SLACK\w+)/gm)
      .sort();
  expect([got('pane'), got('check')]).toEqual([['ANTHROPIC_API_KEY', 'PGPASSWORD'], ['PGPASSWORD']]);
  expect(findings[0]).toMatch(/It did not get STRIPE_SECRET_KEY, .*SLACK_BOT_TOKEN.*"passEnv"/);
  expect(findings[0]).not.toContain('ANTHROPIC_API_KEY');
});

test('what a check, a dying agent, a summary, a question or a checkpoint says of a secret is masked everywhere', async () => {
  const fleet = makeFleet({
    env: SECRETS,
    config: {
      copy: ['.env.test'],
      passEnv: ['DATABASE_URL'],
      checks: [
        'test ! -e prints.txt || { printf %.22s "$DATABASE_URL"; sleep 0.1; echo 4711@; cat .env.test; false; }',
      ],
      notify: 'echo "$PANEFLEET_MESSAGE" >>"$STAGE/notified"',
    },
  });
  fleet.repo.write({ '.env.test': `SESSION_SECRET="${IN_COPY}"\n` });
  await fleet.add('prints', 'build --summary "It uses $DATABASE_URL"');
  await fleet.add(
    'dies',
    'echo "Key $ANTHROPIC_API_KEY" | "$PANEFLEET" checkpoint --file -; echo "Error: bad key $ANTHROPIC_API_KEY"; exit 1',
  );
  await fleet.add(
    'asks',
    'cat .env.test; "$PANEFLEET" ask "May I use $ANTHROPIC_API_KEY?" >"$STAGE/answer"; stay',
  );
  await fleet.ok('dispatch', 'prints', 'dies', 'asks');
  await fleet.reaches('prints', 'rejected');
  await fleet.reaches('dies', 'stopped');
  await expect.poll(() => fleet.staged('notified')).toContain('May I use [masked]?');
  // A later client, and so the next supervisor, has none of them.
  for (const name of Object.keys(SECRETS)) delete fleet.env[name];
  await fleet.ok('answer', 'asks', 'Yes');
  await expect.poll(() => fleet.staged('answer')).toBe('Yes\n');
  await fleet.crash();

  const shown = [
    await fleet.ok('peek', 'asks'),
    await fleet.ok('peek', 'dies'),
    await fleet.ok('report'),
    await fleet.ok('status', '--json'),
  ];
  await (await fleet.openDashboard()).press('G').shows('SESSION_SECRET="[masked]"');
  await fleet.ok('stop');

  for (const text of [...shown, fleet.staged('notified'), fleet.ledger()]) {
    expect(text).toContain('masked');
    expect(text).not.toMatch(new RegExp(ANY));
  }
  expect(filesHolding(fleet.paths.run((await fleet.status()).run.id))).toBe('');
});

const KEY = generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' });
const TOKEN = `ghp_${'a1B2'.repeat(9)}`;
const COMMIT_ALL = 'git add -Af; git commit -qm All';

test.each([
  ['a copy file', COMMIT_ALL, /the copy file \.env\.test/],
  [
    'a copy file that a later commit removes',
    `${COMMIT_ALL}; git rm -q --cached .env.test; git commit -qm Undo`,
    /the copy file/,
  ],
  [
    'a secret from a copy file',
    'commit settings.js "key = $(cut -d= -f2 .env.test)"',
    /a secret in settings\.js/,
  ],
  ['a secret from the environment', 'commit notes.md "$ANTHROPIC_API_KEY"', /a secret in notes\.md/],
  ['a private key', 'commit id "$(cat "$STAGE/key")"', /a secret in id/],
  ['a token in a message', `git commit -q --allow-empty -m "Use ${TOKEN}"`, /a secret in the message/],
])('a head with %s is refused', async (_, script, finding) => {
  const fleet = makeFleet({ env: SECRETS, config: { copy: ['.env.test'] } });
  fleet.repo.write({ '.env.test': `SESSION_SECRET=${IN_COPY}\n` });
  writeFileSync(join(fleet.stage, 'key'), KEY);
  await fleet.add('a', `${script}; build`);
  await fleet.ok('dispatch', 'a');

  expect((await fleet.reaches('a', 'rejected')).findings[0]).toMatch(finding);
});

test('a person can let a made-up secret through, and one that BASE has is no news', async () => {
  const fleet = makeFleet({ config: { limits: { attempts: 1 } } });
  await fleet.add('a', `commit fixture.txt ${TOKEN}; build`);
  await fleet.add('b', `commit other.txt ${TOKEN}; build`, '--after', 'a');
  expect((await fleet.run('run')).stderr).toContain('If that is made up: panefleet trust a');
  expect((await fleet.run('trust', 'b')).status).toBe(3);

  await fleet.ok('trust', 'a');

  await fleet.ok('approve', 'a', '--sha', (await fleet.reaches('a', 'built')).headSha);
  await fleet.reaches('b', 'built');
});

test('under pr a refused head is never pushed, and a pull request quotes no secret', async () => {
  const { fleet, upstream, ourPulls } = await githubFleet('pr', {
    config: { copy: ['.env.test'], limits: { attempts: 1 } },
  });
  fleet.repo.write({ '.env.test': `SESSION_SECRET=${IN_COPY}\n` });
  await fleet.add('leaks', `${COMMIT_ALL}; git push -q origin HEAD 2>"$STAGE/said"; build`);
  await fleet.add('quotes', 'build --summary "It reads $(cat .env.test)"');

  await fleet.ok('run', '--detach');

  await fleet.reaches('leaks', 'parked');
  await expect.poll(ourPulls).toMatchObject([{ body: expect.stringContaining('masked') }]);
  expect(JSON.stringify(ourPulls())).not.toContain(IN_COPY);
  expect(fleet.repo.git('ls-remote', upstream.dir)).not.toContain('leaks');
  expect(fleet.staged('said')).toContain('the copy file .env.test');
});

test("a mission's logs hold no secret", async () => {
  const files = {
    'tests/env.mjs': 'console.log(process.env.GH_TOKEN);\n',
    'missions/m1/mission.md': contract('m1', ['node tests/env.mjs']),
  };
  const fleet = makeFleet({ files, env: { GH_TOKEN: SECRETS.STRIPE_SECRET_KEY } });
  fleet.repo.commit({ 'panefleet.json': '{}' });
  await fleet.ok('mission', 'start', 'm1');

  await fleet.ok('mission', 'verify');

  const missions = join(fleet.repo.dir, 'missions');
  expect(spawnSync('grep', ['-rl', 'masked', missions], { encoding: 'utf8' }).stdout).toContain('.log');
  expect(filesHolding(missions)).toBe('');
});
