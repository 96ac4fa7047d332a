import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createMission } from '../../src/missions/create.ts';
import { initMissions } from '../../src/missions/init.ts';
import { launcher, withScripts } from '../../src/missions/scripts.ts';
import { checkoutAt, makeRepo, scratch } from '../support/repo.ts';
import { project } from './project.ts';

test('scripts are added in the style of the file', () => {
  const scripts = fc.option(
    fc.dictionary(fc.stringMatching(/^[a-z]{1,5}$/), fc.stringMatching(/^[a-z ]*$/)),
    { nil: undefined },
  );
  const pick = fc.constantFrom;
  fc.assert(
    fc.property(
      scripts,
      pick(0, 2, 4, '\t'),
      pick('\n', '\r\n'),
      pick('', '\uFEFF'),
      pick('', '\n'),
      (old, indent, eol, bom, end) => {
        const saved = (all) =>
          bom + (JSON.stringify({ name: 'a', scripts: all }, null, indent) + end).replaceAll('\n', eol);
        const added = { 'swe:a': 'x "y"', 'swe:b': 'z' };
        expect(withScripts(saved(old), Object.entries(added))).toBe(saved({ ...old, ...added }));
      },
    ),
  );
  expect(withScripts('{}\n', [['a', 'b']])).toBe('{\n  "scripts": {\n    "a": "b"\n  }\n}\n');
  expect(withScripts('{\n  "scripts": { "x": "y" }, "n": 1.0\n}', [['a', 'b']])).toBe(
    '{\n  "scripts": { "x": "y", "a": "b" }, "n": 1.0\n}',
  );
});

test('init keeps the scripts and the template that are there, and is harmless twice', async () => {
  const p = project({
    files: { 'package.json': '{"scripts":{"swe:verify":"mine"}}', 'missions/TEMPLATE.md': 'Ours' },
  });
  expect(await initMissions(p.dir, process.execPath)).toMatchObject({
    written: ['package.json'],
    kept: ['swe:verify'],
  });
  const { scripts } = JSON.parse(p.read('package.json'));
  expect(Object.keys(scripts)).toHaveLength(6);
  expect([scripts['swe:verify'], p.read('missions/TEMPLATE.md')]).toEqual(['mine', 'Ours']);
  expect((await initMissions(p.dir, process.execPath)).written).toEqual([]);
});

test('init leaves a broken package.json alone, and makes none where there is none', async () => {
  const p = project({ files: { 'package.json': '{\n"scripts": {,}}' } });
  await p.refuses(async () => initMissions(p.dir, process.execPath), 'package.json:2:', 2);
  expect(await initMissions(makeRepo().dir, process.execPath)).toMatchObject({
    written: ['missions/TEMPLATE.md'],
    warning: expect.stringContaining('no package.json'),
  });
});

test('the scripts reach panefleet the way it was installed', () => {
  const { dir, write } = checkoutAt(scratch());
  write({
    'bin/panefleet': '',
    '_npx/1/panefleet': '',
    'app/tools/pf.cjs': '',
    'local/node_modules/.bin/panefleet': '',
  });
  const command = (checkout, self, path) =>
    launcher(join(dir, checkout), join(dir, self), join(dir, path)).command;
  expect(command('app', 'bin/panefleet', 'bin')).toBe('panefleet');
  expect(command('local', 'bin/panefleet', 'none')).toBe('panefleet');
  expect(command('app', '_npx/1/panefleet', '_npx/1')).toBe('npx --yes panefleet');
  expect(command('app', 'app/tools/pf.cjs', 'none')).toBe("node 'tools/pf.cjs'");
  expect(command('app', 'bin/panefleet', 'none')).toBe(`node '${dir}/bin/panefleet'`);
});

test("new uses the team's template, and overwrites nothing", async () => {
  const p = project({
    files: { 'missions/TEMPLATE.md': '---\n{"id": "NNN", "verification": []}\n---\nOurs' },
  });
  expect(p.read(createMission(p.dir, '2-retry').file)).toBe(
    '---\n{"id": "2-retry", "verification": []}\n---\nOurs',
  );
  await p.refuses(async () => createMission(p.dir, 'm1'), 'already exists');
  for (const id of ['../x', 'a b', '', 'a..b', 'x'.repeat(65)])
    await p.refuses(async () => createMission(p.dir, id), /\bid\b/, 2);
});
