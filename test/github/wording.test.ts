// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the quoted code has a template
import { expect, test } from 'vitest';
import { confirm, pathOf } from '../../src/core/github/quotes.ts';
import { othersWords, replyText } from '../../src/core/github/wording.ts';
import { repositoryIn } from '../../src/supervisor/github/remotes.ts';

const FILE = 'let a;\r\n  return `${a}`;\r\nlet a;\r\nconst port = 80;\r\n';

test.each([
  ['src/a b.js:4: `const port = 80;` It is fixed.', { line: 4, says: 'It is fixed.' }],
  ['./src/a b.js:9: `const port = 80;`: miscounted', { line: 4, says: 'miscounted' }],
  ['`src/a b.js:3`: `let a;` twice', { line: 3, says: 'twice' }],
  ['src/a b.js:2: `` return `${a}`; `` needless', { quote: 'return `${a}`;', says: 'needless' }],
  ['src/a b.js:4: Why is `const port = 80;` fixed?', { says: 'Why is `const port = 80;` fixed?' }],
])('%j is confirmed', (finding, expected) => {
  expect(pathOf(finding)).toBe('src/a b.js');
  expect(confirm(finding, FILE)).toMatchObject(expected);
});

test.each([
  'a.js:4: `const port = 81;` invented',
  'a.js:4: `port` only a part of the line',
  'a.js:4: const port = 80; is not quoted',
  'a.js:5: `` an empty line',
  'a.js:4: `const port = 80;`',
  '`const port = 80;` names no file',
])('%j is not', (finding) => expect(confirm(finding, FILE)).toBe(null));

test.each([
  ['Thanks @acme/team, fixes #3 and other/repo#4', 'Thanks `@acme/team`, fixes `#3` and `other/repo#4`'],
  ['closes https://github.com/a/b/issues/1 GH-2', 'closes `https://github.com/a/b/issues/1` `GH-2`'],
  ['Keeps `@code` and `#1`', 'Keeps `@code` and `#1`'],
  ['<!-- hidden --> ![x](y) &#64;a', '\\<!-- hidden --> !\\[x](y) \\&`#64`;a'],
  ['```\n~~~ \x1b[31mred', '\\`\\`\\`\n\\~\\~\\~ red'],
  ['\\`@all`', '\\\\`@all`'],
  ['`a`@all`b`', '`a``@all``b`'],
  ['``@all`', '\\``@all`'],
])("an agent's %j stays text on GitHub", (said, posted) => {
  expect(replyText(said, 'abc', false).split('\n\nJudged')[0]).toBe(posted);
});

test("someone else's words cannot end their own fence", () => {
  expect(othersWords('x', 'a\r\n`````\r\nb').split('\n').slice(1)).toEqual([
    '``````text',
    'a',
    '`````',
    'b',
    '``````',
  ]);
});

test.each([
  'acme/widgets.js',
  'https://github.com/acme/widgets.js/',
  'https://user:secret@git.example.com/acme/widgets.js.git',
  'git@github.com:acme/widgets.js.git',
  'ssh://git@github.com:22/acme/widgets.js',
])('%s names a repository', (text) => expect(repositoryIn(text)).toBe('acme/widgets.js'));
