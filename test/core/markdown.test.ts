import fc from 'fast-check';
import { expect, test } from 'vitest';
import { acceptanceCriteria, section, titleOf } from '../../src/core/markdown.ts';

const HEADINGS = [
  '## Acceptance criteria',
  '# ACCEPTANCE CRITERIA #',
  '##Acceptance Criteria',
  '### 6. ✅ Acceptance Criteria (all must hold):',
  '## **Acceptance criteria**',
  '**Acceptance criteria:**',
  '**Acceptance criteria**:',
  '__Acceptance criteria__',
  'Acceptance criteria:',
  'Acceptance Criteria',
  'ACCEPTANCE CRITERIA',
  'Acceptance criteria\n---',
  'Acceptance criteria\n=====',
];
const MARKERS = ['- ', '* ', '+ ', '• ', '1. ', '2) ', '- [ ] ', '- [x] ', '[ ] ', '  - ', 'AC1: ', '-\t'];

test('any heading, marker, line ending and wrapping gives the same criteria', () => {
  const word = fc.stringMatching(/^[a-zé]{2,8}$/);
  const items = fc.array(fc.array(word, { minLength: 1, maxLength: 5 }), { minLength: 1, maxLength: 6 });
  const pick = (...values) => fc.constantFrom(...values);
  const form = fc.record({
    heading: pick(...HEADINGS),
    marker: pick(...MARKERS),
    space: pick(' ', '\n', '\n    '),
    gap: pick('\n', '\n\n'),
    eol: pick('\n', '\r\n', '  \n'),
    start: pick('', '\uFEFF', '# Task\n\n- not this\n\n'),
  });
  fc.assert(
    fc.property(items, form, (list, { heading, marker, space, gap, eol, start }) => {
      const body = list.map((words) => marker + words.join(space)).join(gap);
      const text = `${start}${heading}${gap}${body}\n\n# Later\n- nor this\n`.replaceAll('\n', eol);
      expect(acceptanceCriteria(text)).toEqual(list.map((words) => words.join(' ')));
    }),
    { numRuns: 500 },
  );
});

test.each([
  [
    'nested details',
    '## Acceptance criteria\n1. Retries:\n   - on 429\n   - on 503\n2. Logs',
    ['Retries: on 429; on 503', 'Logs'],
  ],
  ['sub-headings', '## Acceptance criteria\n### API\n- a\n**UI**\n- b\nDocs:\n- c', ['a', 'b', 'c']],
  ['an introduction', 'Acceptance criteria:\nAll of these hold:\n- a\n\nHints:\n- b', ['a']],
  ['a modest title after', '## Acceptance criteria\n- a\n\n**Out of scope**\n- b', ['a']],
  ['a remark between items', '## Acceptance criteria\n- a\n\nNote: mind the gap\n\n- b', ['a', 'b']],
  ['prose after', '## Acceptance criteria\n- a\n\nThanks!\n\n---', ['a']],
  ['a heading in a fence', '````\n```\n## Acceptance criteria\n- a\n```\n````', []],
  [
    'a fence in an item',
    '## Acceptance criteria\n- Runs\n  ```\n  # x\n  ```\n- b\n```\n- c\n```',
    ['Runs # x', 'b'],
  ],
  ['hints and empty boxes', '## Acceptance criteria\n<!--\n- hint\n-->\n- [ ]\n- [ ] a', ['a']],
  ['two sections', '## Acceptance criteria\n- a\n## More\n- x\n## Acceptance criteria\n- b', ['a', 'b']],
  ['a mention in a sentence', 'Meet the acceptance criteria below\n- a', []],
  [
    'a wrapped line that ends in a colon',
    'Acceptance criteria:\n- a\n  like so:\n  - x\n- b',
    ['a like so: x', 'b'],
  ],
  [
    'scenarios',
    '**Acceptance Scenarios**:\n\n1. **Given** a, **Then** b\n2. **Given** c, **Then** d',
    ['**Given** a, **Then** b', '**Given** c, **Then** d'],
  ],
  [
    'steps in lines',
    '## Acceptance Criteria\nGiven a\nWhen b\nThen c\nAnd d\n\nGiven e\nThen f',
    ['Given a, When b, Then c, And d', 'Given e, Then f'],
  ],
  [
    'steps in items',
    '## Acceptance Criteria\n- Given a\n- When b\n- Then c\n- It logs',
    ['Given a, When b, Then c', 'It logs'],
  ],
  [
    'items that only begin like steps',
    '## Acceptance Criteria\n- Given a, it logs\n- When b, it ends\n- When c, it waits',
    ['Given a, it logs', 'When b, it ends', 'When c, it waits'],
  ],
  [
    'fenced Gherkin',
    '## Acceptance Criteria\n```gherkin\nFeature: x\n  # hint\n  Scenario: one\n    Given a\n    Then b\n\n  @slow\n  Scenario: two\n    When c\n    Then d\n```',
    ['Scenario: one, Given a, Then b', 'Scenario: two, When c, Then d'],
  ],
  [
    'prose',
    '## Acceptance Criteria\nIt retries\nthree times.\n\nIt logs.\n## Notes\nNo.',
    ['It retries three times.', 'It logs.'],
  ],
  [
    'prose that begins like a step',
    '## Acceptance Criteria\nWhen it fails, it says why.\n\nIt logs.',
    ['When it fails, it says why.', 'It logs.'],
  ],
  ['an introduction that begins like a step', '## Acceptance Criteria\nWhen this is done:\n- a', ['a']],
  ['one on the line of its label', 'Acceptance criteria: it exits 0', ['it exits 0']],
  ['a table', '## Acceptance Criteria\n| In | Out |\n|---|---|\n| 1 | 2 |', ['1 · 2']],
  [
    'a suffix',
    '## Acceptance Criteria for v2\n- a\n## Acceptance criteria — API\n- b\n## Acceptance criteria: UI\n- c',
    ['a', 'b', 'c'],
  ],
  ['a definition of done', '### Definition of Done\n- [ ] #1 a', ['a']],
  ['a form that was left empty', '### Acceptance criteria\n\n_No response_', []],
  ['colour codes', '## Acceptance criteria\n- a\n\n\x1b[1m## Out of scope\x1b[0m\n- b', ['a']],
])('criteria with %s', (_, markdown, criteria) => {
  expect(acceptanceCriteria(markdown)).toEqual(criteria);
});

test('a section keeps its sub-sections, and may begin on the line of its title', () => {
  expect(section('## Why\na\n### More\nb\n## Next\nc', 'WHY')).toBe('a\n### More\nb');
  expect(section('**Why:** a\nb\n**Next:** c', 'why', ['why', 'next'])).toBe('a\nb');
  expect(section('## Why\n## Next', 'why')).toBe('');
  expect(section('## Next', 'why')).toBeNull();
});

test('any text gives criteria that are single, non-empty lines', () => {
  const piece = fc.oneof(
    fc.string(),
    fc.constantFrom(...HEADINGS, ...MARKERS, '\n', '\r', '```', '<!--', '-->'),
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 40 }), (pieces) => {
      for (const item of acceptanceCriteria(`# Acceptance criteria\n${pieces.join('')}`))
        expect(item).toMatch(/^\S.*$/);
    }),
  );
});

test('a megabyte on one line does not hang it', () => {
  for (const filler of [' ', '`', '* ', '-', '(', 'a:', '#']) {
    expect(acceptanceCriteria(`${filler.repeat(500_000)}x\`\n\n# Acceptance criteria\n- a`)).toEqual(['a']);
  }
});

test.each([
  ['---\ntitle: "Dig: deep"\n---\n# Other', 'Dig: deep'],
  ['\uFEFF---\r\nid: 1\r\n---\r\n\r\n<!-- hint -->\r\n# Dig #', 'Dig'],
  ['---\n{"id": "a"}\n---\nDig\nthen sow', 'Dig'],
  ['---\nDig\n---\nSow', 'Dig'],
  ['\x1b[1m# Dig\x1b[0m', 'Dig'],
])('the title of %j', (markdown, title) => {
  expect(titleOf(markdown)).toBe(title);
});
