import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { agentEnvironment, requireReferences, underAccount } from '../../src/agents/account.ts';
import { needOf } from '../../src/agents/permissions/need.ts';
import { resolveAgent } from '../../src/agents/resolve.ts';
import { screenLines } from '../../src/agents/screen/lines.ts';
import { configSchema } from '../../src/core/config.ts';
import { attemptFolder } from '../../src/protocol/attempt-folder.ts';

const FOLDER = attemptFolder('/srv/attempt 1');
const OPEN = { sandbox: null, allow: [], home: '/home/zoe', checkout: '/srv/cart' };
const command = (line, more = {}) => ({ kind: 'command', tool: 'Bash', line, ...more });

function wishOn(name, screen, change = (text) => text) {
  const { adapter } = resolveAgent(name, { agents: {} });
  const text = readFileSync(join(import.meta.dirname, `screens/${name}/${screen}.120x40.txt`), 'utf8');
  return adapter.wishIn(adapter.layout(screenLines(change(text))).dialog ?? '');
}

test.each(['claude', 'codex', 'gemini'])(
  'of the dialogs of %s, only one for permission is answered',
  (name) => {
    expect(wishOn(name, 'needs-input.permission')).toMatchObject(command('node -p 42'));
    expect([wishOn(name, 'needs-input.trust'), wishOn(name, 'needs-input.question')]).toEqual([null, null]);
  },
);

test.each([
  ['"$PANEFLEET" done --summary "It adds up"', true],
  ['npx vitest run', true],
  ['make &&\n  make   install', true],
  ['npx vitester', false],
  ['npx vitest; rm -r ~', false],
  ['npx vitest\nrm -r ~', false],
  ['npx vitest "$(rm -r ~)"', false],
  ['npx vitest >~/.profile', false],
])('with no sandbox, whether %j is allowed: %s', (line, isAllowed) => {
  const terms = { ...OPEN, allow: ['npx vitest', 'make && make install'] };
  expect(needOf(command(line), terms, FOLDER)).toEqual(isAllowed ? null : { what: 'command', name: line });
});

test('a command of which the screen leaves lines out is not allowed by how it begins', () => {
  const cut = (text) => text.replace('$ node -p 42', '$ node -p "4\n  [… 9 lines]\n  2"');
  const wish = wishOn('codex', 'needs-input.permission', cut);
  expect(needOf(wish, { ...OPEN, allow: ['node -p'] }, FOLDER)).toMatchObject({ what: 'command' });
});

test('a sandbox is a yes only for what it holds, and a name fits the next attempt too', () => {
  const sandbox = { rules: [], hosts: ['example.com'] };
  const need = (wish, byPolicy) => needOf(wish, { ...OPEN, sandbox, byPolicy }, FOLDER);
  const line = "date | '/srv/attempt 1/panefleet' checkpoint";
  expect(need(command(line), ['command'])).toBeNull();
  expect(need(command(line), undefined)).toEqual({ what: 'command', name: 'date | "$PANEFLEET" checkpoint' });
  const fetching = (url) => need({ kind: 'web', tool: 'WebFetch', url }, ['web']);
  expect(fetching('https://example.com/a')).toBeNull();
  expect(fetching('https://localhost/a')).toEqual({ what: 'host', name: 'localhost:443' });
});

test.each([
  ['git push origin', true],
  ['cd app && X=1 timeout 9 git  "pu"sh', true],
  ['echo "$(npm publish)"', true],
  ['mkdir .claude && git status', false],
])("whether the user's rules to ask hold back %j: %s", (line, isHeld) => {
  const sandbox = { rules: [], hosts: [] };
  const terms = { ...OPEN, sandbox, byPolicy: ['command'], askedCommands: ['git push *', 'npm publish:*'] };
  expect(needOf(command(line), terms, FOLDER) !== null).toBe(isHeld);
  expect(needOf(command(line), { ...terms, askedCommands: ['*'] }, FOLDER)).not.toBeNull();
});

test("an entry's env takes paths from the home and keys from the client, and an account outranks it", () => {
  const env = { CLAUDE_CONFIG_DIR: '~/spare', ANTHROPIC_API_KEY: '$SPARE_KEY', NOTE: 'costs $5' };
  const config = configSchema.parse({ agents: { spare: { use: 'claude', env } } });
  const client = { HOME: '/home/zoe', SPARE_KEY: 'spare', ANTHROPIC_API_KEY: 'usual' };
  const entered = agentEnvironment(config, 'spare', client);
  expect(entered).toMatchObject({
    CLAUDE_CONFIG_DIR: '/home/zoe/spare',
    ANTHROPIC_API_KEY: 'spare',
    NOTE: 'costs $5',
  });
  expect(underAccount(entered, { CLAUDE_CONFIG_DIR: '' })).not.toHaveProperty('CLAUDE_CONFIG_DIR');
  expect(() => requireReferences(config, 'spare', {})).toThrow('from $SPARE_KEY, which is not set');
});
