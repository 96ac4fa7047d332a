import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Problem } from '../../src/core/problem.ts';
import { criteriaOf, parseContract } from '../../src/missions/contract.ts';
import { parseState } from '../../src/missions/state.ts';
import { TEMPLATE } from '../../src/missions/template.ts';

test('front matter reads back as it was written, in any layout', () => {
  const front = fc.record({
    id: fc.string({ minLength: 1 }),
    verification: fc.array(fc.string({ unit: 'binary' })),
  });
  const form = fc.record({
    indent: fc.constantFrom(0, 2, '\t'),
    eol: fc.constantFrom('\n', '\r\n', ' \n'),
    start: fc.constantFrom('', '\n'),
    body: fc.constantFrom('', '\n---\n{}\n---', '\n# Why'),
  });
  fc.assert(
    fc.property(front, form, (fields, { indent, eol, start, body }) => {
      const text = `${start}---\n${JSON.stringify(fields, null, indent)}\n---${body}`.replaceAll('\n', eol);
      expect(parseContract(text, 'mission.md')).toMatchObject(fields);
    }),
  );
});

test('a state keeps every field that it does not know', () => {
  const extras = fc.dictionary(fc.stringMatching(/^x\w{1,5}$/), fc.jsonValue());
  fc.assert(
    fc.property(extras, (extra) => {
      const results = [{ cmd: 'a', ...extra }];
      const state = {
        ...extra,
        status: 'DONE',
        checkpoints: [extra],
        commands: [extra],
        verifications: [{ ok: true, results, ...extra }],
        result: extra,
      };
      const json = JSON.stringify(state);
      expect(parseState(json, 'state.json')).toEqual(JSON.parse(json));
    }),
  );
});

test.each([
  ['mission.md', parseContract, TEMPLATE.slice(0, 160)],
  [
    'state.json',
    parseState,
    JSON.stringify({ status: 'RUNNING', verifications: [{ ok: true, results: [] }] }, null, 2),
  ],
])('any damage to %s is read, or named with a line of the file', (path, parse, sound) => {
  fc.assert(
    fc.property(fc.nat(sound.length), fc.nat(200), fc.string(), (at, cut, added) => {
      const text = sound.slice(0, at) + added + sound.slice(at + cut);
      try {
        parse(text, path);
      } catch (error) {
        expect(error).toBeInstanceOf(Problem);
        const [, file, line] = /^(.*?):(\d+): /.exec(error.message);
        expect(file).toBe(path);
        expect(Number(line)).toBeLessThanOrEqual(text.split('\n').length);
      }
    }),
    { numRuns: 500 },
  );
});

test.each([
  ['# Title', ':1: no front matter'],
  ['\n---\n{}', ':2: the front matter never ends'],
  ['---\nid: a\n---', ':2: not valid JSON'],
  ['---\n{\n"id": "a"\n}\n---', ':2: "verification" is missing'],
  ['---\n{\n"id": "a",\n"verification": "npm run test"\n}\n---', ':4: "verification" expected array'],
  ['---\n[]\n---', ':2: expected object'],
  [`---\n${'['.repeat(100_000)}\n---`, ':2: not valid JSON'],
])('broken front matter %#', (text, message) => {
  expect(() => parseContract(text, 'mission.md')).toThrow(`mission.md${message}`);
});

test('an unknown status is damage', () => {
  expect(() => parseState('{\n"status": "PAUSED"}', 'state.json')).toThrow(
    'state.json:2: "status" expected one of',
  );
});

test('the objective falls back on its section, and the hints of the template are not content', () => {
  const blank = parseContract(TEMPLATE, 'mission.md');
  expect([blank.objective, criteriaOf(blank)]).toEqual(['', []]);
  const filled = TEMPLATE.replace('## OBJECTIVE', '## Objective\nRetry\nuploads').replace(
    '## ACCEPTANCE CRITERIA',
    '$&\n- a',
  );
  const contract = parseContract(filled, 'mission.md');
  expect([contract.objective, criteriaOf(contract)]).toEqual(['Retry uploads', ['a']]);
});
