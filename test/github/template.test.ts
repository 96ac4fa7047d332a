import { expect, test } from 'vitest';
import { fillTemplate, proseOf } from '../../src/core/github/template.ts';
import { inert } from '../../src/core/github/wording.ts';
import { pullTemplate } from '../../src/git/pull-template.ts';
import { makeRepo } from '../support/repo.ts';

const TEMPLATE = `<!-- Thank you! -->
## Type of change
- [ ] Bug fix
## Description
Please say what changes.

Fixes #123
## How was it tested?
Describe your tests.
- [ ] On a phone
## Related issues
`;
const fill = (template, description) =>
  fillTemplate(template, { description, issues: ['Closes #1'], evidence: 'Passed.' }).split('\n\n');

test.each(['\n', '\r\n'])('each part goes under its heading, and no box is ticked unasked', (end) => {
  expect(fill(TEMPLATE.replaceAll('\n', end), 'It works.')).toEqual([
    ...['## Type of change', '- [ ] Bug fix', '## Description', 'It works.'],
    ...['## How was it tested?', '- [ ] On a phone', 'Passed.', '## Related issues', 'Closes #1'],
  ]);
});

test("a builder's own sections take the place of the template's, and give a commit its prose", () => {
  const own =
    '## Type of Change\n- [x] Bug fix\n# Description\nIt works.\n```sh\n# @run it\n```\n## Risks\nNone.';
  expect(fill(TEMPLATE, inert(own))).toEqual([
    ...['## Type of change', '- [x] Bug fix', '## Description', 'It works.\n```sh\n# @run it\n```'],
    ...['## How was it tested?', '- [ ] On a phone', 'Passed.', '## Related issues', 'Closes #1'],
    ...['## Risks', 'None.'],
  ]);
  expect(proseOf(own)).toBe('It works.\n```sh\n# @run it\n```');
});

test('a template with no headings, or with a comment that never ends, hides nothing', () => {
  expect(fill('- [ ] Signed the CLA\n<!-- open', 'It works.')).toEqual([
    'It works.',
    '- [ ] Signed the CLA',
    'Closes #1',
    'Passed.',
  ]);
});

test.each([
  [['docs/pull_request_template.md', '.github/PULL_REQUEST_TEMPLATE.md'], 1],
  [['docs/a.md', 'pull_request_template.txt'], 1],
  [['docs/PULL_REQUEST_TEMPLATE/only.md'], 0],
  [['.github/PULL_REQUEST_TEMPLATE/bug.md', '.github/PULL_REQUEST_TEMPLATE/default.md'], 1],
  [['.github/PULL_REQUEST_TEMPLATE/bug.md', '.github/PULL_REQUEST_TEMPLATE/release.md'], -1],
  [['src/pull_request_template.md'], -1],
])('of %j the template is number %i', async (paths, chosen) => {
  const repo = makeRepo({ files: Object.fromEntries(paths.map((path) => [path, path])) });
  expect(await pullTemplate(repo.dir, 'HEAD')).toBe(paths[chosen] ?? null);
});
