import { expect, test } from 'vitest';
import { textsOf, topOf } from '../../src/git/trees.ts';
import { makeRepo } from '../support/repo.ts';

async function textsIn(files) {
  const { dir } = makeRepo({ files });
  const entries = await topOf(dir, 'HEAD');
  return { entries, texts: entries.map(await textsOf(dir, entries)) };
}

test('files are read as they are', async () => {
  const files = { a: 'one\n', b: '', c: 'missing\n\n', d: 'no end' };
  expect((await textsIn(files)).texts).toEqual(Object.values(files));
});

test('a last file that the limit cuts is named, so that a change past the cut shows', async () => {
  const { entries, texts } = await textsIn({ a: 'one\n', b: 'x'.repeat(33 * 1024 * 1024) });
  expect(texts.map((text) => text.slice(0, 80))).toEqual(['one\n', entries[1].blob]);
});
