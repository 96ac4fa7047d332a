import { existsSync, readFileSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import Ajv from 'ajv';
import { expect, test } from 'vitest';
import { contract, project } from '../missions/project.ts';
import { BINARY, makeFleet } from '../support/fleet.ts';

const graphOf = async (fleet) =>
  (await fleet.status()).units.map(({ id, after }) => [id, ...after].join(' < '));

async function merge(fleet, id) {
  await fleet.ok('dispatch', id);
  const { headSha } = await fleet.reaches(id, 'built');
  await fleet.ok('land', id, '--sha', headSha);
  await fleet.reaches(id, 'merged');
}

test('a plan is imported once, through merges, drops and a new run', async () => {
  const fleet = makeFleet();
  const tasks = '- [ ] T001 Dig\n- [ ] T002 [P] Sow\n- [ ] T003 [P] Rake\n';
  fleet.repo.write({
    'a/tasks.md': `\uFEFF${tasks}`,
    'a/spec.md': 'The soil is clay.',
    'b/tasks.md': '- [ ] T001 Dig\n',
  });
  fleet.script({ builder: 'build' });

  expect(await fleet.ok('import', 'plan', 'a/tasks.md', '--dry-run')).toContain('2 ┬ T002  Sow · after T001');
  expect(existsSync(fleet.paths.current)).toBe(false);
  await fleet.init();
  expect(await fleet.ok('import', 'plan', 'a/tasks.md')).toContain('Queued 3 units');
  const entries = readFileSync(fleet.paths.journal('test'), 'utf8').split('\n');
  expect(entries.filter((entry) => /unit-added|plan-imported/.test(entry))).toHaveLength(1);
  const { units } = JSON.parse(await fleet.ok('import', 'plan', 'b', '--json'));
  expect(units.map(({ id }) => id)).toEqual(['T001-2']);

  // As a power cut would leave a file that was not synced.
  writeFileSync((await fleet.unit('T001')).promptFile, '');
  await merge(fleet, 'T001');
  expect(fleet.staged('T001.builder.1.prompt')).toMatch(/Dig.*The soil is clay/s);
  await fleet.ok('drop', 'T003');
  await fleet.ok('init', '--run', 'next', '--from', 'test/integration');
  fleet.repo.write({ 'a/tasks.md': `${tasks}- [ ] T004 Reap\n` });
  const cwd = join(fleet.repo.dir, 'a');
  await Promise.all([1, 2].map(() => fleet.ok('import', 'plan', 'tasks.md', { cwd })));
  expect(await graphOf(fleet)).toEqual(['T002', 'T001-2', 'T004 < T002']);

  renameSync(cwd, join(fleet.repo.dir, 'c'));
  fleet.repo.write({ 'c/tasks.md': `${tasks}- [ ] T005 Water\n- [ ] T004 Reap\n` });
  expect(await fleet.ok('import', 'plan', 'c')).toContain('was imported as a/tasks.md');
  expect(await graphOf(fleet)).toEqual(['T002', 'T001-2', 'T004 < T002 < T005', 'T005 < T002']);

  writeFileSync(join(fleet.stage, 'key'), 'private');
  symlinkSync(join(fleet.stage, 'key'), join(fleet.repo.dir, 'b/spec.md'));
  expect((await fleet.run('import', 'plan', 'b')).stderr).toContain('b/spec.md is a link to a file outside');
});

test('our own JSON comes from standard input, whole or not at all', async () => {
  const fleet = makeFleet();
  const send = (...tasks) => fleet.run('import', 'plan', '-', { input: JSON.stringify({ tasks }) });
  const good = { id: 'a', title: 'Dig', criteria: ['It is deep'], after: ['old'] };
  await fleet.add('old');
  for (const bad of [{ after: ['nothing'] }, { agent: 'nobody' }])
    expect(await send(good, { id: 'b', title: 'Sow', ...bad })).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/nothing|nobody/),
    });
  expect(await graphOf(fleet)).toEqual(['old']);
  for (const task of [good, good, { id: 'a', title: 'Sail' }]) expect((await send(task)).status).toBe(0);
  expect(await graphOf(fleet)).toEqual(['old', 'a < old', 'a-2']);

  const isValid = new Ajv().compile(
    JSON.parse(readFileSync(join(dirname(BINARY), 'plan.schema.json'), 'utf8')),
  );
  expect([isValid({ tasks: [good] }), isValid({ tasks: [{ id: 'a' }] })]).toEqual([true, false]);

  const input = '---\nstatus: open\n---\n# Water\n\n## Definition of Done\n- Wet\n- Not flooded';
  expect(await fleet.ok('add', 'c', '--file', '-', { input })).toBe('c is queued. It has 2 criteria.');
  expect((await fleet.unit('c')).title).toBe('Water');
});

test("a mission's state is true in a fleet, and the scripts' short forms work", async () => {
  const repo = project({
    files: {
      'answer.txt': '42',
      'missions/m2/mission.md': contract('m2'),
      'missions/notes.md': 'It was easy.\n',
    },
  });
  const fleet = makeFleet({ repo });
  repo.git('add', 'panefleet.json');
  repo.git('commit', '-m', 'Configure');
  const statusOf = async (id) => JSON.parse(await fleet.ok('mission', 'status', id, '--json')).status;
  const refusal = { status: 3, stderr: expect.stringContaining('DONE') };
  await fleet.init();
  await fleet.ok('add', 'm1', '--mission');

  expect(await fleet.ok('mission', 'start')).toContain('m2 is RUNNING');
  await fleet.ok('mission', 'verify');
  expect((await fleet.run('mission', 'finish', 'm2', '--summary', 'lost.md')).status).toBe(2);
  await fleet.ok('mission', 'finish', 'm2', '--summary', 'missions/notes.md');
  expect(repo.state('m2').result).toEqual({ status: 'DONE', summary: 'It was easy.' });
  expect(await fleet.run('add', 'm2', '--mission')).toMatchObject(refusal);

  const manifest = JSON.stringify({ criteria: [{ id: 'C1', status: 'met', evidence: 'it is 42' }] });
  fleet.script({ builder: `echo '${manifest}' >"$STAGE/m.json"; build --manifest "$STAGE/m.json"` });
  await merge(fleet, 'm1');
  expect(await statusOf('m1')).toBe('DONE');
  await fleet.ok('init', '--run', 'next', '--from', 'test/integration');
  expect(await statusOf('m1')).toBe('DONE');
  expect(await fleet.run('add', 'm1', '--mission')).toMatchObject(refusal);
  expect(await fleet.run('mission', 'start', 'm1')).toMatchObject(refusal);
});
