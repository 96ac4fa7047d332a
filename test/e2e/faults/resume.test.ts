import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { expect, test } from 'vitest';
import { isAlive, makeFleet } from '../../support/fleet.ts';
import { sleeper } from '../../support/sleeper.ts';
import { killTmux, linesOf, read, startBuilders, stranger, supervisorOf, tmux } from './faults.ts';

/** Rewrites the journal as it would be had things gone otherwise. */
function rewriteJournal(fleet, change) {
  const file = fleet.paths.journal('test');
  const [header, ...lines] = linesOf(readFileSync(file, 'utf8'));
  const changed = lines.map((line) => {
    const rest = change(line.replace(/^\{"sum":"\w+",/, ''));
    return `{"sum":"${crc32(rest).toString(16).padStart(8, '0')}",${rest}`;
  });
  expect(changed).not.toEqual(lines);
  writeFileSync(file, `${[header, ...changed].join('\n')}\n`);
}

test('after tmux is killed, resume says what it found, ends the survivors and goes on in the worktree', async () => {
  const fleet = makeFleet();
  fleet.script({
    'api.builder.2': `ps -o stat= -p $(cat "$STAGE/survivor") | grep -v Z >"$STAGE/beside"; git add draft.txt; build`,
  });
  const first = `commit early.txt; echo draft >draft.txt; trap '' HUP; echo $$ >"$STAGE/survivor"; mark api; stay`;
  await startBuilders(fleet, { api: first });

  await killTmux(fleet);

  expect(await isAlive(fleet.staged('survivor'))).toBe(true);
  expect((await fleet.pane('api')).activity).toBe('unknown');
  expect(await fleet.ok('resume')).toMatch(
    /^Found run.*No supervisor runs.*\n {2}building \(api\): .*\n.*attempt 2/,
  );
  const { headSha } = await fleet.reaches('api', 'built');
  expect(fleet.staged('beside')).toBe('');
  expect(fleet.repo.git('ls-tree', '--name-only', headSha)).toMatch(/draft.txt\nearly.txt/);
  expect(fleet.ledger()).toContain('lost with the tmux server');
});

test('a running check does not outlive a killed tmux server', async () => {
  const stuck = sleeper();
  const check = `[ -e "$STAGE/check" ] || { : >"$STAGE/check"; ${stuck.command}; }`;
  const fleet = makeFleet({ config: { checks: [check] } });
  await fleet.add('api', 'build');
  await fleet.ok('dispatch', 'api');
  await expect.poll(stuck.running).toBe(1);

  await killTmux(fleet);

  await expect.poll(stuck.running).toBe(0);
  await fleet.ok('resume');
  await fleet.reaches('api', 'built');
});

test('a night with the machine off is not working time, and a last report still counts', async () => {
  const fleet = makeFleet();
  await fleet.init();
  await startBuilders(fleet, {
    api: 'mark api; stay',
    web: `trap '' HUP; echo $$ >"$STAGE/survivor"; mark web; gate go; build >/dev/null`,
  });
  await killTmux(fleet);
  fleet.open('go');
  await expect.poll(() => read(join(fleet.paths.attempt('test', 'web.builder.1'), 'fence'))).not.toBe('');

  const night = 10 * 60 * 60_000;
  const earlier = (line) => line.replace(/^"at":(\d+)/, (_, at) => `"at":${at - night}`);
  rewriteJournal(fleet, (line) => (line.includes('attempt/launched') ? earlier(line) : line));
  await fleet.ok('resume');

  expect(await fleet.unit('api')).toMatchObject({ state: 'building', park: null });
  await fleet.reaches('web', 'built');
  expect(await isAlive(fleet.staged('survivor'))).toBe(false);
});

test('a stranger that has the pid of a lost worker is not killed', async () => {
  const fleet = makeFleet();
  await fleet.init();
  await startBuilders(fleet, { api: 'mark api; stay' });
  const { pid } = await fleet.pane('api');
  await killTmux(fleet);
  const heir = stranger();
  rewriteJournal(fleet, (line) => line.replace(`"pid":${pid},`, `"pid":${heir},`));

  await fleet.ok('resume');

  expect((await fleet.pane('api')).attempt).toBe(2);
  expect(await isAlive(heir)).toBe(true);
});

test("a shell that has a lost worker's pane id is neither typed into nor closed", async () => {
  const fleet = makeFleet();
  await startBuilders(fleet, { api: 'mark api; stay' });
  const { id } = await fleet.pane('api');
  await killTmux(fleet);
  const open = () => tmux(fleet, 'new-session', '-dP', '-F', '#{pane_id}', `cat >>'${fleet.stage}/typed'`);
  while (open() !== id);

  expect(await fleet.run('send', 'api', 'hello')).toMatchObject({
    status: 3,
    stderr: expect.stringContaining('not running'),
  });
  await fleet.ok('close', 'api');

  expect((await fleet.status()).panes).toEqual([]);
  expect(await fleet.unit('api')).toMatchObject({ state: 'stopped' });
  tmux(fleet, 'send-keys', '-t', id, 'still here', 'Enter');
  await expect.poll(() => fleet.staged('typed')).toBe('still here\n');
});

test('of eight resumed workers each goes on with its own conversation, though one crashes', async () => {
  const fleet = makeFleet({ config: { builder: 'claude' } });
  // It keeps its conversations where Claude Code does.
  const claude = `#!/bin/sh
while [ $# -gt 0 ]; do case $1 in --session-id|--resume) how=$1 id=$2 ;; esac; shift; done
[ "$PANEFLEET_UNIT.$PANEFLEET_ATTEMPT" = u3.2 ] && exit 1
mkdir -p ~/.claude/projects/any && echo '{"type":"user"}' >>~/.claude/projects/any/$id.jsonl
echo "$how $id" >>"$STAGE/$PANEFLEET_UNIT"
exec sleep 3600
`;
  writeFileSync(join(fleet.stage, 'claude'), claude, { mode: 0o755 });
  fleet.env.PATH = `${fleet.stage}:${fleet.env.PATH}`;
  const ids = Array.from({ length: 8 }, (_, place) => `u${place}`);
  await fleet.init({ builders: 8 });
  await startBuilders(fleet, Object.fromEntries(ids.map((id) => [id, undefined])));
  await killTmux(fleet);

  await fleet.run('resume');
  expect((await fleet.reaches('u3', 'stopped')).note).toContain('status 1');
  await fleet.ok('respawn', 'u3');

  const starts = (id) => linesOf(fleet.staged(id)).map((line) => line.split(' '));
  await expect.poll(() => ids.flatMap(starts)).toHaveLength(16);
  expect(new Set(ids.map((id) => starts(id)[0][1])).size).toBe(8);
  for (const id of ids.filter((id) => id !== 'u3'))
    expect(starts(id)[1]).toEqual(['--resume', starts(id)[0][1]]);
  expect(fleet.ledger()).toMatch(/u3 · builder exited with status 1/);
});

test('a closed unit that is reopened at once keeps its worktree, branch and BASE', async () => {
  const fleet = makeFleet();
  await fleet.init();
  await startBuilders(fleet, { api: 'pwd >>kept.txt; mark api; mark "try$PANEFLEET_ATTEMPT"; stay' });
  const { worktree, branch } = await fleet.unit('api');
  let reopening = true;
  const polling = (async () => {
    while (reopening) expect((await fleet.status()).units).toMatchObject([{ worktree, branch }]);
  })();

  for (const attempt of [2, 3, 4]) {
    await fleet.ok('close', 'api');
    await fleet.ok('dispatch', 'api');
    await fleet.marked(`try${attempt}`);
  }
  reopening = false;
  await polling;

  expect(linesOf(read(join(worktree, 'kept.txt')))).toEqual(Array(4).fill(worktree));
  expect((await fleet.status()).run.base).toBe('test/integration');
});

test('a pane that cannot be made after its worktree was holds no slot, and can be dispatched again', async () => {
  const fleet = makeFleet();
  await fleet.init({ builders: 1 });
  await fleet.add('api', 'build');
  // Too long for a program's argument, which shows only as the pane is made.
  fleet.configure({ agents: { scripted: { command: ['/bin/sh', 'x'.repeat(200_000)] } } });

  expect((await fleet.run('dispatch', 'api')).status).toBe(1);

  const { units, wip } = await fleet.status();
  expect(units).toMatchObject([{ state: 'stopped', worktree: expect.any(String) }]);
  expect(units[0].note).toContain('The pane cannot start');
  expect(wip.builders.live).toBe(0);
  fleet.configure({});
  await fleet.ok('dispatch', 'api');
  await fleet.reaches('api', 'built');
});

test('workers carry on when a cleaner of /tmp removes the sockets', async () => {
  const fleet = makeFleet();
  await startBuilders(fleet, { api: 'mark api; stay' });
  const { pid } = await fleet.pane('api');

  for (const socket of [fleet.paths.tmuxSocket, fleet.paths.socket]) rmSync(socket);

  await expect.poll(() => supervisorOf(fleet)).not.toBeNull();
  await fleet.crash();
  expect(await fleet.pane('api')).toMatchObject({ pid, attempt: 1 });
});
