import { expect, test } from 'vitest';
import { leaksIn } from '../../src/git/leaks.ts';
import { learn } from '../../src/secrets/known.ts';
import { project } from './fixtures.ts';

const TOKEN = `ghp_${'a1B2'.repeat(9)}`;
const KEY = '+Zm9vYmFyYmF6cXV4MTIzNDU2Nzg5MA';
learn([KEY]);

const leaksSince = async (user, start) =>
  (await leaksIn(user.dir, { head: 'HEAD', known: [start], copy: [] })).map(({ what }) => what);

test.for([
  ['after a carriage return', `fetching 10%\rfetched with ${TOKEN}\n`],
  ['in a binary file', `\0\r\0 ${TOKEN}\0`],
  ['that begins its line with a plus', `${KEY}\n`],
])('a secret %s is found', async ([, text]) => {
  const { user, start } = project();
  user.commit({ notes: text });
  expect(await leaksSince(user, start)).toEqual([expect.stringMatching(/secret in notes.*\[masked\]$/)]);
});

test('a diff that a message quotes is read as part of the message', async () => {
  const { user, start } = project();
  user.commit({ 'b.txt': '' }, `Drop the token\n\ndiff --git a/env b/env\n-TOKEN=${TOKEN}\n`);
  expect(await leaksSince(user, start)).toEqual([expect.stringContaining('secret in the message')]);
});

test('a secret that only a merge adds is found', async () => {
  const { user, start } = project();
  user.git('switch', '-c', 'side');
  user.commit({ 'b.txt': '' });
  user.git('switch', 'main');
  user.git('merge', '--no-ff', '--no-commit', 'side');
  user.commit({ 'a.txt': `one\nkey=${TOKEN}\r\n` });
  expect(await leaksSince(user, start)).toEqual([expect.stringMatching(/a\.txt, in \w+: key=\[masked\]$/)]);
});
