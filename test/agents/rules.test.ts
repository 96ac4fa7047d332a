import { expect, test } from 'vitest';
import { resolveAgent } from '../../src/agents/resolve.ts';
import { stableDetail } from '../../src/agents/screen/detail.ts';
import { readDialog } from '../../src/agents/screen/dialog.ts';
import { readInputBox, readScreen } from '../../src/agents/screen/read.ts';
import { configSchema } from '../../src/core/config.ts';

const mine = (rules = [], command = ['mine']) =>
  resolveAgent('mine', configSchema.parse({ agents: { mine: { command, rules } } }));
const read = (agent, text, title = '') => readScreen(agent, { text, title });

test("the first of a user's rules that holds decides, and is named", () => {
  const agent = mine([
    { name: 'busy', activity: 'working', title: '^busy' },
    { name: 'failed', activity: 'errored', screen: '^error: (?<detail>.*)', unless: 'recovered' },
    { name: 'prompt', activity: 'idle', screen: '^mine>$', lastLines: 1 },
  ]);
  expect(read(agent, 'mine> ', 'busy')).toMatchObject({ activity: 'working', reason: 'rule busy' });
  expect(read(agent, 'error: no key\nmine> ')).toMatchObject({ activity: 'errored', detail: 'no key' });
  expect(read(agent, 'error: no key\nrecovered\nmine> \n\n').reason).toBe('rule prompt');
  expect(read(agent, 'error: no key\n1\n2\n3\n4\nmine> ').reason).toBe('rule prompt');
  expect(read(agent, 'mine> \nthinking').activity).toBe('unknown');
});

test('colours and carriage returns do not hide a match, whose line is the detail', () => {
  const agent = mine([{ name: 'asks', activity: 'needs-input', screen: 'Proceed\\?$' }]);
  expect(read(agent, 'ready\r\n\x1b[1mDelete it. Proceed?\x1b[0m\r\n').detail).toBe('Delete it. Proceed?');
});

test.each([
  [{ screen: '(' }, 'regular expression'],
  [{}, 'needs'],
])('the rule %j is refused', (rule, why) => {
  expect(() => mine([{ name: 'bad', activity: 'idle', ...rule }])).toThrow(why);
});

test('with no rules, a question on the last line needs a person, and one further up does not', () => {
  expect(read(mine(), 'Overwrite a.txt? [y/N] ')).toMatchObject({ activity: 'needs-input' });
  expect(read(mine(), 'Overwrite a.txt? [y/N]\nWritten.').activity).toBe('unknown');
  expect(read(mine(), 'My plan:\n1. Read\n2. Write').activity).toBe('unknown');
});

test('a menu keeps its fingerprint when its cursor moves', () => {
  const menu = (text) => readDialog(mine(), { text: `Earlier work\nResume how?\n${text}`, title: '' });
  const dialog = menu('❯ 1. From a summary\n  2. In full');
  expect(dialog).toMatchObject({ question: 'Resume how?', options: [{ keys: ['1'] }, { label: 'In full' }] });
  expect(menu('  1. From a summary\n❯ 2. In full')?.fingerprint).toBe(dialog?.fingerprint);
});

test('an option with no number is reached from where the cursor is', () => {
  const text = 'Trust it?\n\n  No\n❯ Later\n  Yes\n\nenter to confirm';
  expect(readDialog(mine(), { text, title: '' })?.options).toEqual([
    { label: 'No', keys: ['Up', 'Enter'] },
    { label: 'Later', keys: ['Enter'] },
    { label: 'Yes', keys: ['Down', 'Enter'] },
  ]);
});

test.each([
  ['❯ ', 'empty'],
  ['❯ half a', 'half-typed'],
  ['Go on? (y/n)', 'absent'],
  ['compiling', 'unknown'],
])("the input box of any program's %j is %s", (text, box) => {
  expect(readInputBox(mine(), { text, title: '' })).toBe(box);
});

test("a command that wraps a known CLI is read by that CLI's rules", () => {
  expect(read(mine([], ['nice', '/opt/bin/codex']), '', '⠋ work').reason).toBe('rule codex/title-spinner');
});

test('one error reads the same whatever its request, time and folder, and two errors differ', () => {
  const error = (status, id, time, unit) =>
    stableDetail(`■ ${status} at ${time} in /srv/${unit}/a.ts, request id: ${id}`, 'errored');
  const first = error(401, 'req_011CXyz9', '2027-01-05T09:00:00Z', 'one');
  expect(error(401, '3f2b8c1e-0d4a-4b6f-9c7e-1a2b3c4d5e6f', '9:41 PM', 'two')).toBe(first);
  expect(error(500, 'req_011CXyz9', '2027-01-05T09:00:00Z', 'one')).not.toBe(first);
});
