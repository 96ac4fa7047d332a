import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { extendTrust, isTrustedBy } from '../../src/agents/trust.ts';
import { configSchema } from '../../src/core/config.ts';
import { scratch } from '../support/repo.ts';

const ROOT = '/home/zoë/a "shop"';

function homeWith(name, text) {
  const HOME = scratch();
  const file = join(HOME, name);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
  return { given: { config: configSchema.parse({}), env: { HOME } }, read: () => readFileSync(file, 'utf8') };
}

test.each([
  ['claude', '.claude.json', '{"theme":"dark","projects":{"/old":{"hasTrustDialogAccepted":true}}}'],
  ['codex', '.codex/config.toml', 'theme = "dark"\n[projects."/old"]\ntrust_level = "trusted"'],
])('trust is added to what %s has on record, once', async (agent, name, text) => {
  const { given, read } = homeWith(name, text);
  expect(isTrustedBy(agent, given, [ROOT])).toBe(false);
  for (const _ of [1, 2]) await extendTrust(agent, given, ROOT);
  expect([ROOT, '/old', '/home'].map((root) => isTrustedBy(agent, given, [root]))).toEqual([
    true,
    true,
    false,
  ]);
  expect(read()).toContain('dark');
});

test.each([
  ['claude', '.claude.json', '{"theme":'],
  ['codex', '.codex/config.toml', 'projects = { "/old" = { trust_level = "trusted" } }'],
  ['codex', '.codex/config.toml', `[projects.'${ROOT}']\ntrust_level = "untrusted"`],
])("%s's %s stays as it is, where it holds %s", async (agent, name, text) => {
  const { given, read } = homeWith(name, text);
  await extendTrust(agent, given, ROOT).catch(() => {});
  expect(read()).toBe(text);
});
