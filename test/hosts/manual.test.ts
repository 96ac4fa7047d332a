import { expect, test } from 'vitest';
import { sectionsOf } from '../support/manual.ts';
import { readerOf, standIn } from '../support/reader.ts';
import { makeFleetWithHosts, scripted } from './support/fleet.ts';

test('recipe: A second machine', async () => {
  const fleet = standIn(await makeFleetWithHosts({ ssh: { 'build-box': {} } }), scripted());
  await readerOf(fleet)(sectionsOf('docs/recipes.md')['A second machine']);
  expect(fleet.ranOn('index')).toBe('build-box');
  expect(fleet.repo.git('ls-tree', '--name-only', 'main')).toBe('README.md\nindex.txt\ntypos.txt');
});
