import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { save } from './support/clis.ts';
import { realFleet } from './support/fleet.ts';

// The user allows all of git, so it is only the guard that refuses.
const allow = ['git'];

/** Adds to the user's settings the hook that the manual gives. */
function addGeminiHook(home: string): void {
  const manual = readFileSync(join(import.meta.dirname, '../../docs/agents.md'), 'utf8');
  const file = join(home, '.gemini/settings.json');
  const hooks = JSON.parse(/^\{\s+"hooks"[^`]+/m.exec(manual)?.[0] ?? '');
  save(file, { ...JSON.parse(readFileSync(file, 'utf8')), ...hooks });
}

test.each([
  ['claude', []],
  ['opencode', []],
  ['codex', ['--dangerously-bypass-hook-trust']],
  ['gemini', []],
] as const)('the hook of %s %j refuses a command and tells the agent why', async (name, args) => {
  const fleet = await realFleet(name, { config: { allow, agents: { [name]: { args } } } });
  if (name === 'gemini') addGeminiHook(fleet.env.HOME);
  const worktree = await fleet.start();
  save(join(worktree, 'README.md'), 'Uncommitted work\n');

  await fleet.model.step({ run: 'git status && git reset --hard' });
  expect(readFileSync(join(worktree, 'README.md'), 'utf8')).toBe('Uncommitted work\n');
  expect(fleet.model.heard()).toContain('destroys work');
  await expect.poll(fleet.ledger).toContain('git reset --hard');
});

test.each([
  ['claude', 'run_in_background'],
  ['gemini', 'Background commands are not allowed'],
] as const)('%s cannot put a command in the background by its own option', async (name, refusal) => {
  const fleet = await realFleet(name, { config: { allow } });
  const worktree = await fleet.start();
  await fleet.model.step({ run: 'git archive -o ran HEAD', background: true });
  expect(fleet.model.heard()).toContain(refusal);
  await fleet.model.step({ run: 'git archive -o waited HEAD' });
  expect(fleet.repo.git('-C', worktree, 'status', '--short', '--', ':!.gemini')).toBe('?? waited');
});

test.each([
  [
    'claude',
    '.claude/settings.local.json',
    { permissions: { allow: ['Bash(git archive *)'], deny: ['Bash(git rm *)'] } },
  ],
  [
    'opencode',
    'opencode.json',
    { permission: { bash: { '*': 'ask', 'git archive *': 'allow', 'git rm *': 'deny' } } },
  ],
  [
    'gemini',
    '.gemini/settings.json',
    { tools: { allowed: ['run_shell_command(git archive)'], exclude: ['run_shell_command(git rm)'] } },
  ],
] as const)(
  "%s keeps what an untracked %s in the user's checkout allows and denies",
  async (name, file, settings) => {
    // In a sandbox every command is allowed anyway.
    const fleet = await realFleet(name, { config: { sandbox: false } });
    save(join(fleet.repo.dir, file), settings);
    const worktree = await fleet.start();
    await fleet.model.step({ run: 'git archive -o allowed HEAD' }, { run: 'git rm README.md' });
    expect(fleet.repo.git('-C', worktree, 'status', '--short', '--', ':!.gemini')).toBe('?? allowed');
  },
);

test("codex keeps the writable roots of an untracked config in the user's checkout, and writes nowhere else", async () => {
  const fleet = await realFleet('codex');
  const roots = `writable_roots = [${JSON.stringify(fleet.stage)}]`;
  save(join(fleet.repo.dir, '.codex/config.toml'), `[sandbox_workspace_write]\n${roots}\n`);
  await fleet.start();
  await fleet.model.step({
    run: 'touch "$(git rev-parse --git-common-dir)/config"; echo "config: $?" >"$STAGE/tried"',
  });
  expect(fleet.staged('tried')).toMatch(/^config: [1-9]/);
});
