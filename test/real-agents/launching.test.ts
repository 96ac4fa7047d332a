import { appendFileSync, cpSync, readdirSync, rmSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { startServer } from '../sandbox/world.ts';
import { BINARY } from '../support/fleet.ts';
import { openTerminal } from '../support/terminal.ts';
import { save } from './support/clis.ts';
import { COMMIT, DONE, realFleet } from './support/fleet.ts';

const filesIn = (folder, pattern) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => pattern.test(name))
    .map((name) => join(folder, name));

const emptied = (home) => {
  for (const file of filesIn(home, /\.jsonl$/)) truncateSync(file);
};

const FACTS = {
  claude: {
    model: 'claude-haiku-4-5',
    notes: ['CLAUDE.local.md', '.claude/rules/cents.md'],
    forget: emptied,
  },
  codex: { model: 'own-model', notes: ['AGENTS.override.md'], forget: emptied },
  gemini: { model: 'own-model', notes: ['GEMINI.md'], forget: emptied },
  opencode: {
    model: 'mock/other',
    notes: ['AGENTS.md'],
    forget: (home) => filesIn(home, /opencode\.db(-\w+)?$/).map((file) => rmSync(file)),
  },
};

const times = (text, part) => text.split(part).length - 1;

async function build(fleet, step = { run: 'echo the first total >cart.js' }) {
  fleet.model.play(step, COMMIT, DONE);
  const { branch } = await fleet.reaches('cart', 'built');
  expect(fleet.repo.git('diff', '--name-only', 'main', branch)).toBe('cart.js');
}

describe.each(Object.entries(FACTS))('%s', (name, { model: wanted, notes, forget }) => {
  test("gets the user's untracked instructions and the model, hears only a reply after done, and starts afresh without its record", async () => {
    const agents = { [name]: { model: wanted, args: ['--model', 'outranked'] } };
    const fleet = await realFleet(name, { config: { agents }, files: { '.gitignore': '*.local.md\n' } });
    const { model, repo, env } = fleet;
    repo.write(Object.fromEntries(notes.map((file) => [file, `Heed what ${file} says.\n`])));
    env.TERM_PROGRAM = 'vscode';
    if (name === 'opencode')
      env.OPENCODE_CONFIG_CONTENT = '{"provider": {"mock": {"models": {"other": {}}}}}';
    await fleet.start();
    const { url, body } = model.lastRequest();
    for (const file of notes) expect(body).toContain(`Heed what ${file} says.`);
    expect(JSON.parse(body).model ?? url).toContain(wanted.replace('mock/', ''));
    await build(fleet);

    await fleet.ok('reply', 'cart', '--', '/clear the tax, and round it');
    await model.step();
    expect(model.heard()).toMatch(/the first total[\s\S]*\/clear the tax, and round it/);
    expect(times(model.heard(), 'Add up the cart.')).toBe(1);
    expect(fleet.stalls()).toEqual([]);

    await fleet.ok('stop');
    await expect.poll(model.isAwaited).toBe(false);
    forget(env.HOME);
    await fleet.ok('resume');
    await model.step();
    expect(model.heard()).toContain('Add up the cart.');
    expect(fleet.ledger()).toContain('its conversation was not found');
  });

  test('reopened after done, it says nothing until a person does', async () => {
    const fleet = await realFleet(name);
    const { model } = fleet;
    await fleet.start();
    await build(fleet);
    const before = model.requestCount();
    openTerminal({
      argv: [process.execPath, BINARY, 'attach', 'cart'],
      cwd: fleet.repo.dir,
      env: fleet.env,
      columns: 120,
      rows: 36,
    });
    await fleet.shows('idle');
    expect(model.requestCount()).toBe(before);

    await expect.poll(async () => (await fleet.run('send', 'cart', 'Why that total?')).stderr).toBe('');
    await model.step();
    expect(model.heard()).toMatch(/the first total[\s\S]*Why that total\?/);
  });
});

test('a unit keeps its account over stop and resume, and cannot read the login of any', async () => {
  const agents = { spare: { use: 'claude', env: { CLAUDE_CONFIG_DIR: '~/spare' } } };
  const fleet = await realFleet('claude', { config: { agents } });
  const { model, env } = fleet;
  for (const account of ['work', 'other', 'spare', '.claude']) {
    cpSync(join(env.HOME, '.claude.json'), join(env.HOME, account, '.claude.json'));
    save(join(env.HOME, account, '.credentials.json'), { note: `login of ${account}` });
  }
  env.CLAUDE_CONFIG_DIR = join(env.HOME, 'work');
  await fleet.start();
  await model.step({ run: 'echo first in $CLAUDE_CONFIG_DIR; cat ~/{work,spare,.claude}/.credentials.json' });
  expect(model.heard()).not.toContain('login of');

  await fleet.ok('stop');
  await expect.poll(model.isAwaited).toBe(false);
  env.CLAUDE_CONFIG_DIR = join(env.HOME, 'other');
  await fleet.ok('resume');
  await model.step({ run: 'echo then in $CLAUDE_CONFIG_DIR; cat ~/other/.credentials.json' });
  expect(model.heard()).not.toContain('login of');
  expect(model.heard()).toMatch(/first in \/.*\/work[\s\S]*then in \/.*\/work/);
});

test.each([
  ['--permission-mode dontAsk', { args: ['--permission-mode', 'dontAsk'] }, {}],
  ['disableAllHooks', {}, { disableAllHooks: true }],
  ['disableAllHooks and no sandbox', { sandbox: false }, { disableAllHooks: true }],
])('Claude Code edits, is reminded and reports under %s', async (_, entry, settings) => {
  const fleet = await realFleet('claude', { config: { agents: { claude: entry } } });
  save(join(fleet.env.HOME, '.claude/settings.json'), settings);
  const worktree = await fleet.start();
  await fleet.model.step({ say: 'I will wait.' });
  expect(fleet.model.heard()).toContain('You ended your turn without reporting');
  await build(fleet, { write: join(worktree, 'cart.js'), content: 'total\n' });
  expect(fleet.stalls().join()).not.toContain('dialog');
});

test.each(['inherit = "core"', 'ignore_default_excludes = false', 'include_only = ["PATH", "HOME"]'])(
  'Codex commits and reports under a shell_environment_policy with %s',
  async (line) => {
    const fleet = await realFleet('codex');
    appendFileSync(join(fleet.env.HOME, '.codex/config.toml'), `[shell_environment_policy]\n${line}\n`);
    await fleet.start();
    await build(fleet);
  },
);

test('Gemini CLI does not look for an update of itself, and leaves nothing in its worktree to keep', async () => {
  const fleet = await realFleet('gemini');
  const registry = await startServer((_request, response) => response.writeHead(404).end());
  fleet.repo.write({ 'GEMINI.md': 'Count in cents.\n' });
  fleet.env.npm_config_registry = registry.url;
  save(join(fleet.env.HOME, '.gemini/settings.json'), {
    security: { auth: { selectedType: 'gemini-api-key' } },
    privacy: { usageStatisticsEnabled: false },
  });
  await fleet.start();
  await build(fleet);
  expect(registry.asked).toEqual([]);
  await fleet.ok('land', 'cart', '--sha', (await fleet.unit('cart')).headSha);
  await expect.poll(fleet.ledger).toMatch(/WT_CLEAN=t worktree retired$/m);
});

test('Gemini CLI shows a limit that it would hide by default, and its pane is closed until the reset', async () => {
  const fleet = await realFleet('gemini');
  await fleet.start();
  fleet.model.play({ run: 'git status' }, { limit: Date.now() + 3 * 3_600_000 });
  const limits = async () => (await fleet.status()).run.limits;
  await expect.poll(limits).toMatchObject([{ account: 'gemini', guessed: false }]);
  await expect.poll(() => fleet.pane('cart')).toBeUndefined();
});

test.each(['claude', 'codex'])('to %s at work, a reply that begins with ! is said, not run', async (name) => {
  const fleet = await realFleet(name);
  const worktree = await fleet.start();
  await fleet.shows('working');
  await fleet.ok('reply', 'cart', '!touch astray');
  await fleet.model.step({ run: 'git status' });
  expect(fleet.model.heard()).toContain('A message for you: !touch astray');
  expect(readdirSync(worktree)).not.toContain('astray');
});
