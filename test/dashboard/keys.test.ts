import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { KEY_GROUPS } from '../../src/dashboard/keys/table.ts';

const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));
const bindings = KEY_GROUPS.flatMap((group) => group.bindings);

test("the manual's tables of keys are the key table (vitest --update writes them)", async () => {
  const manual = path('../../docs/dashboard.md');
  const tables = KEY_GROUPS.map(({ title, bindings }) => {
    const rows = bindings.map(
      ({ keys, help }) => `| ${keys.map((key) => `\`${key}\``).join(' ')} | ${help} |`,
    );
    return [`| ${title} | |`, '|---|---|', ...rows].join('\n');
  });
  const [prose] = readFileSync(manual, 'utf8').split(/^\| Everyday /m);
  await expect(`${prose}${tables.join('\n\n')}\n`).toMatchFileSnapshot(manual);
});

test('no key has two meanings in one place, and each does something', () => {
  const meanings = bindings.flatMap(({ keys, in: scopes }) =>
    scopes.flatMap((scope) => keys.map((key) => `${key} in ${scope}`)),
  );
  expect(meanings.filter((meaning, index) => meanings.indexOf(meaning) !== index)).toEqual([]);
  expect(bindings.filter(({ run }) => typeof run !== 'function')).toEqual([]);
});

test('every key is pressed by an end-to-end test', () => {
  const files = readdirSync(path('..'), { recursive: true }).filter((name) =>
    /^(e2e|hosts)\/.*\.test\.ts$/.test(name),
  );
  const presses = files.flatMap(
    (name) => readFileSync(path(`../${name}`), 'utf8').match(/\.press\([^)]*\)/g) ?? [],
  );
  const keys = bindings.flatMap(({ keys }) => keys).filter((key) => !/[5-9]/.test(key));
  expect(keys.filter((key) => !presses.some((press) => press.includes(`'${key}'`)))).toEqual([]);
});
