import { expect, test } from 'vitest';
import { claimedIssues } from '../../src/core/github/closing.ts';

const claimed = (body, title = '') => claimedIssues({ title, body }, 'acme/widgets');
const KEYWORDS = ['close', 'closes', 'closed', 'fix', 'fixes', 'fixed', 'resolve', 'resolves', 'resolved'];
const FORMS = [
  '#12',
  'GH-12',
  'Acme/Widgets#12',
  'https://github.com/acme/widgets/issues/12',
  'https://git.example.com/acme/widgets/issues/12#issuecomment-3',
  '[the crash](https://github.com/acme/widgets/issues/12)',
];

test.each(KEYWORDS)('%s claims an issue in every form', (keyword) => {
  for (const form of FORMS) {
    for (const word of [keyword, keyword.toUpperCase(), `${keyword}:`, `**${keyword}:**`]) {
      expect(claimed(`Some words.\r\n\r\n- ${word} ${form}.`), `${word} ${form}`).toEqual([12]);
    }
  }
});

test.each([
  'See #12',
  'Related to #12, which this does not touch',
  'prefixes #12',
  'fixing #12',
  'Fixes the crash in #12',
  'Fixes #12abc',
  'Fixes\n#12',
  'Fixes other/widgets#12',
  'Fixes https://github.com/other/widgets/issues/12',
  'Write `fixes #12` to close one',
  '```\nfixes #12\n```',
  '~~~sh\r\nfixes #12',
  '<!-- For example:\nFixes #12 -->',
])('%j claims nothing', (body) => expect(claimed(body)).toEqual([]));

test('each issue needs its own keyword', () => {
  expect(claimed('Fixes #1, #2 and closes #3; fixes #1')).toEqual([1, 3]);
});

test('the title counts, and so does text after code or a comment', () => {
  expect(claimed('```\nx\n```\n<!-- y -->\nFixes #2', 'Fix #1: a crash')).toEqual([1, 2]);
});
