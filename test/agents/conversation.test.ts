import { expect, test } from 'vitest';
import { questionOf, standingAfter, UNSPOKEN } from '../../src/agents/records/conversation.ts';

const askedAfter = (...entries) =>
  questionOf(entries.reduce((before, entry) => standingAfter(before, { at: 1, ...entry }), UNSPOKEN));

const CURRENCY = { question: 'Which currency?', options: ['Euro', 'Yen'] };
const question = { kind: 'question', questions: [CURRENCY] };
const [call, result, user] = ['call', 'result', 'user'].map((kind) => ({ kind, text: '' }));

test("a tool's question is open until its own answer", () => {
  expect(askedAfter(call, question, result)).toMatchObject({ ...CURRENCY, via: 'tool' });
  expect(askedAfter(call, question, result, result)).toBeNull();
  expect(askedAfter({ ...question, aside: true })).toBeNull();
});

test('one that does not block stays open while the agent works on, until it is spoken to', () => {
  const worksOn = [
    { ...question, async: true },
    result,
    call,
    result,
    { kind: 'assistant', text: 'I wait.' },
  ];
  expect(askedAfter(...worksOn)).toMatchObject(CURRENCY);
  expect(askedAfter(...worksOn, user)).toBeNull();
});

test('several at once keep their options', () => {
  expect(
    askedAfter({ kind: 'question', questions: [CURRENCY, { question: 'Why?', options: [] }] }),
  ).toMatchObject({
    question: '1. Which currency?\n   - Euro\n   - Yen\n2. Why?',
    options: [],
  });
});

test('a question in passing is none', () => {
  expect(askedAfter({ kind: 'assistant', text: 'Is it the cache?' }, call)).toBeNull();
});
