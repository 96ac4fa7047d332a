import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { BINARY, makeFleet } from '../../support/fleet.ts';

test('seven equal failures of setup are one item, with its log', async () => {
  const fleet = makeFleet({ config: { setup: ['echo "Error: no such package"; exit 1'], checks: [] } });
  const ids = [...'abcdefg'];
  await fleet.init({ builders: 7 });
  for (const id of ids) await fleet.add(id);
  await fleet.run('dispatch', ...ids);

  await expect
    .poll(async () => (await fleet.status()).attention)
    .toMatchObject([{ kind: 'stopped', units: ids }]);
  const [{ log }] = (await fleet.status()).attention;
  expect(readFileSync(log, 'utf8')).toContain('no such package');
  expect((await fleet.run('wait', 'g', '--for', 'built')).stderr).toContain('no such package');
});

test('wait says what it waits for, the report begins with it, and a number picks an option', async () => {
  const fleet = makeFleet();
  await fleet.add(
    'a',
    'commit a.txt "$("$PANEFLEET" ask "Which store?" --option SQLite --option Postgres)"; "$PANEFLEET" done',
  );
  await fleet.ok('dispatch', 'a');
  const waiting = execa(process.execPath, [BINARY, 'wait', 'a', '--for', 'built'], {
    cwd: fleet.repo.dir,
    env: fleet.env,
    extendEnv: false,
  });
  let said = '';
  waiting.stderr.on('data', (chunk) => {
    said += chunk;
  });
  await expect.poll(() => said).toMatch(/Which store\?\s+\(1\) SQLite\s+\(2\) Postgres/);
  expect(await fleet.ok('report')).toMatch(
    /^# Run.*\n\n## Since it began\n\n- Nothing merged\n- 1 waiting for you\n {2}- a: Which store\? \(1\) SQLite/,
  );

  await fleet.ok('reply', 'a', '2');
  await waiting;
  expect(readFileSync(join((await fleet.unit('a')).worktree, 'a.txt'), 'utf8')).toBe('Postgres\n');
});
