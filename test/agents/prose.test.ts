import { expect, test } from 'vitest';
import { proseQuestion } from '../../src/agents/records/prose.ts';

test.each([
  'Should I use Postgres or SQLite?',
  'The table still has rows.\n\n**Shall I drop it?** That cannot be undone.',
  'The parser is done. Do you want me to keep the old flag, or remove it?',
  'Should I proceed with deleting the 2019 invoices?',
  'Two things are open:\n\n1. Which currency?\n2. Is tax included?',
  'I changed:\n- the parser\n- its tests\n\nWhich currency is the default?',
  'The task names two endpoints. Please confirm which one is meant.',
  'どの通貨を使いますか？',
])('%j is a question, whole', (message) => {
  expect(proseQuestion(message)).toEqual({ question: message, options: [] });
});

test.each([
  ['Which store?\n1. Postgres\n2. SQLite', 'Which store?', ['Postgres', 'SQLite']],
  [
    'Which store?\n\n- **Postgres**: needs a server,\n  and scales\n\n- SQLite\n\nI would take the first.',
    'Which store?\n\nI would take the first.',
    ['Postgres: needs a server, and scales', 'SQLite'],
  ],
  [
    'There are two ways:\n\nA) Round up\nB) Round down\n\nWhich do you prefer?',
    'There are two ways:\n\nWhich do you prefer?',
    ['Round up', 'Round down'],
  ],
])('%j has options', (message, question, options) => {
  expect(proseQuestion(message)).toEqual({ question, options });
});

test.each([
  '',
  'I will wait for CI.',
  'The cart adds up. Is there anything else you need?',
  'Done. Would you like me to add a changelog entry?',
  'I have a plan. Shall I proceed?',
  'Want me to commit these changes?',
  'The parser is mended. Let me know if you need more.',
  'It now prints "Are you sure?" and reads `a?.b ?? c` from https://example.com/?',
  'The pattern is:\n\n```\nwhy?\n```',
  'Why did it fail?\n\nThe cache was stale.',
  `Was it the cache?\n\n${'It was not, as the log shows. '.repeat(20)}`,
])('%j is no question', (message) => {
  expect(proseQuestion(message)).toBeNull();
});
