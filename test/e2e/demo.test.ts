import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { parseLedger } from '../../src/ledger/parse.ts';
import { fleetPaths } from '../../src/storage/paths.ts';
import { BINARY } from '../support/fleet.ts';
import { checkoutAt, scratch } from '../support/repo.ts';
import { openTerminal } from '../support/terminal.ts';

const PATIENCE = { timeout: 360_000 };

/** A user with no git identity, and a git config that would break any commit that read it. */
function awkwardUser() {
  const [home, temp] = [scratch(), join(scratch(), "it's #temp é")];
  mkdirSync(temp);
  writeFileSync(
    join(home, '.gitconfig'),
    '[commit]\ngpgsign = true\n[gpg]\nprogram = false\n[merge]\nff = only\n',
  );
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    TMPDIR: temp,
    LANG: 'C',
    GIT_AUTHOR_NAME: '',
    GIT_DIR: '/nowhere',
  };
  const run = execa({ env, extendEnv: false, cwd: home, reject: false });
  const checkout = () => join(temp, readdirSync(temp)[0], 'tally');

  async function expectNothingLeft(root) {
    expect(readdirSync(temp)).toEqual([]);
    const { socket, tmuxSocket } = fleetPaths({ root, commonDir: join(root, '.git') });
    expect([socket, tmuxSocket].filter(existsSync)).toEqual([]);
    const stage = root.split('/').at(-2);
    await expect.poll(async () => (await execa`ps -A -ww -o args=`).stdout).not.toContain(stage);
  }
  return { env, home, temp, run, checkout, expectNothingLeft };
}

/** Starts the headless demo, and returns once it has printed the text. */
async function playUntil(user, text) {
  const demo = user.run`${process.execPath} ${BINARY} demo --headless`;
  let printed = '';
  demo.stdout.on('data', (chunk) => {
    printed += chunk;
  });
  await expect.poll(() => printed).toContain(text);
  return { demo, root: user.checkout() };
}

test(
  'ten units play to DRY-WITH-PARKED, within the cap, with nothing unreviewed in BASE',
  PATIENCE,
  async () => {
    const user = awkwardUser();
    const { exitCode, stdout, stderr } = await user.run`${process.execPath} ${BINARY} demo --headless --keep`;
    expect(exitCode, `${stdout}\n${stderr}`).toBe(0);
    const repo = checkoutAt(user.checkout());
    expect(stderr).toContain(repo.dir);
    expect(readFileSync(join(repo.dir, 'ledgers/demo.md'), 'utf8')).toContain(stdout);

    const { run, units } = JSON.parse(
      (await execa({ cwd: repo.dir })`${process.execPath} ${BINARY} report --json`).stdout,
    );
    const unit = Object.fromEntries(units.map((each) => [each.id, each]));
    const { header, entries } = parseLedger(stdout);
    const linesOf = (id) =>
      entries
        .filter((entry) => entry.unit === id)
        .map((entry) => entry.text)
        .join('\n');
    const attempts = units.flatMap((each) => each.attempts);

    expect(run).toMatchObject({ outcome: 'DRY-WITH-PARKED', supervisorPid: null });
    expect(units).toHaveLength(10);
    expect(attempts.filter(({ agent }) => !agent.startsWith('scripted-'))).toEqual([]);

    // Triage parks three, before any code is written.
    const parked = units.filter(({ park }) => park);
    expect(parked.map(({ park }) => park.class)).toEqual(['refuted', 'duplicate', 'needs-human']);
    expect(parked.flatMap((each) => each.attempts.map(({ role }) => role))).toEqual([
      'triager',
      'triager',
      'triager',
    ]);
    expect(stdout.match(/TRIAGE FREEZE/g)).toHaveLength(1);

    // A dispatch is held, and starts by itself.
    expect(linesOf('due-dates')).toMatch(/^held: builders 3\/3.*\ndispatched/m);

    // The silent starter is left alone until it reports.
    expect(linesOf('currency')).toMatch(/attempt 1 .*\ndemo note: .*quiet.*\nworker_done at/);
    expect(attempts.filter(({ end }) => end.kind === 'died')).toEqual([]);

    // The late push meets the fence.
    expect(linesOf('rounding')).toMatch(/git push .* failed: .*fence/);
    expect(repo.git('ls-remote', '--heads', 'origin')).toMatch(/^\w+\trefs\/heads\/main$/);

    // A question gets its reply, and a test that was bent is caught before any review.
    expect(linesOf('csv-export')).toMatch(/Commas or semicolons.*Commas, and quote.*quote\.test\.js/s);
    expect(unit['csv-export'].verdicts.map(({ sha }) => sha)).not.toContain(
      repo.git('rev-parse', `${unit['csv-export'].headSha}~`),
    );
    expect(repo.git('show', `${run.base}:src/quote.js`)).toContain('replaceAll');

    // Two are merged as one batch.
    expect(linesOf('rounding') + linesOf('tax-line')).toMatch(/batch/);

    // A delegated criterion becomes the other unit's.
    expect(unit['csv-export'].criteria[1]).toMatchObject({ status: 'delegated', to: 'manual' });
    expect(unit.manual.criteria[1]).toMatchObject({ status: 'met', from: { unit: 'csv-export', id: 'C2' } });

    // A commit by hand in review voids a verdict, and spends no round.
    expect(linesOf('manual')).toContain('committed by hand');
    expect(stdout).not.toContain('INCIDENT');
    expect(unit.manual.verdicts[0]).toMatchObject({ pass: true, void: true });
    expect(unit.manual.verdicts[0].sha).not.toBe(unit.manual.headSha);
    expect(unit.manual.round).toBe(1);

    // One passes only in round three, and one needs a fourth.
    const failedRounds = ({ verdicts }) => verdicts.filter(({ pass }) => !pass).map(({ round }) => round);
    expect([failedRounds(unit.discounts), unit.discounts.round, unit.discounts.grants]).toEqual([
      [1, 2],
      3,
      [],
    ]);
    expect([failedRounds(unit['due-dates']), unit['due-dates'].round]).toEqual([[1, 2, 3], 4]);
    expect(unit['due-dates'].grants).toMatchObject([{ budget: 'rounds', by: 'demo' }]);

    // Two conflict, and BASE ends with the work of both.
    expect(linesOf('currency') + linesOf('tax-line')).toMatch(/merge failed .* src\/invoice\.js/);
    expect(repo.git('show', `${run.base}:src/invoice.js`)).toMatch(/sign.*tax/);

    for (const [pool, roles] of Object.entries({
      builders: ['builder'],
      reviewers: ['reviewer', 'triager'],
    })) {
      const own = attempts.filter(({ role }) => roles.includes(role));
      const liveAt = (time) =>
        own.filter(({ startedAt, closedAt }) => startedAt <= time && time < closedAt).length;
      expect(Math.max(...own.map(({ startedAt }) => liveAt(startedAt))), pool).toBe(header.wip[pool]);
    }

    // Every commit on BASE merges a head that both reviewers passed.
    const landed = repo.git('log', '--first-parent', '--format=%P', `main..${run.base}`).split('\n');
    const passersOf = (sha) =>
      units
        .flatMap(({ verdicts }) => verdicts)
        .filter((verdict) => verdict.sha === sha && verdict.pass && !verdict.void)
        .map(({ by }) => by)
        .sort();
    expect(landed.map((parents) => passersOf(parents.split(' ')[1]))).toEqual(
      Array(7).fill(['scripted-edges', 'scripted-logic']),
    );
  },
);

test('it leaves nothing behind', PATIENCE, async () => {
  const user = awkwardUser();
  const { demo, root } = await playUntil(user, 'RUN: demo');
  expect(await demo).toMatchObject({ exitCode: 0, stderr: '' });
  await user.expectNothingLeft(root);
  expect(readdirSync(user.home)).toEqual(['.gitconfig']);
});

test('Ctrl-C in the middle leaves nothing behind', async () => {
  const user = awkwardUser();
  const { demo, root } = await playUntil(user, 'dispatched');
  demo.kill('SIGINT');
  expect((await demo).exitCode).toBe(130);
  await user.expectNothingLeft(root);
});

test('Ctrl-C before the supervisor is up leaves nothing behind', async () => {
  const user = awkwardUser();
  const screen = openTerminal({ argv: [process.execPath, BINARY, 'demo', '--headless'], env: user.env });
  await expect.poll(() => readdirSync(user.temp), { interval: 1 }).toHaveLength(1);
  const root = user.checkout();
  expect((await screen.press('Ctrl-c').exited).exitCode).toBe(130);
  await user.expectNothingLeft(root);
});

test('a reader that hangs up leaves nothing behind', async () => {
  const user = awkwardUser();
  const { demo, root } = await playUntil(user, 'RUN: demo');
  demo.stdout.destroy();
  expect(await demo).toMatchObject({ exitCode: 0, stderr: '' });
  await user.expectNothingLeft(root);
});

test.for(['q', 'SIGHUP'])(
  'on a terminal it plays in the dashboard, and %s leaves nothing behind',
  async (end) => {
    const user = awkwardUser();
    const screen = openTerminal({
      argv: [process.execPath, BINARY, 'demo'],
      env: user.env,
      columns: 120,
      rows: 36,
    });
    await screen.shows('DEMO', 'scripted workers');
    await screen.shows('rounding', 'building');
    await screen.shows('SCRIPTED', 'scripted-builder');
    const root = user.checkout();
    if (end === 'q') expect((await screen.press('q').exited).exitCode).toBe(0);
    else await screen.kill(end);
    await user.expectNothingLeft(root);
  },
);

test('ledgers/demo.md is a ledger of this story', () => {
  const ledger = readFileSync(join(import.meta.dirname, '../../ledgers/demo.md'), 'utf8');
  expect(parseLedger(ledger).header.run).toBe('demo');
  expect(ledger).toContain('OUTCOME DRY-WITH-PARKED: 7 merged, 3 parked');
});
