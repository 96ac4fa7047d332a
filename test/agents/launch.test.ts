import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { parse as parseToml } from 'smol-toml';
import { describe, expect, test } from 'vitest';
import { splitIntoArguments } from '../../src/agents/message.ts';
import { BUILT_IN_AGENTS } from '../../src/core/words.ts';
import { workplace } from './attempt.ts';

const LONGEST_ARGUMENT = 128 * 1024;

describe.each(BUILT_IN_AGENTS)('%s', (name) => {
  test("gets no bypass flag, and nothing is written outside the attempt's folder", () => {
    const { repo, home, checkout, launch } = workplace(name);
    const { argv, folder } = launch();
    expect(argv.join(' ')).not.toMatch(/danger|bypass|yolo|--auto\b|--skip-trust/i);
    expect(readdirSync(home.dir)).toEqual([]);
    expect(readdirSync(folder.dir).sort()).toEqual(['agent', 'prompt.md']);
    expect(repo.git('status', '--short', '--ignored') + repo.git('-C', checkout, 'status', '--short')).toBe(
      '',
    );
  });

  test.each([
    ['words', 'é word '.repeat(30_000)],
    ['one word', 'x'.repeat(200_000)],
    ['a megabyte', 'a b '.repeat(250_000)],
    ['a dash and a NUL', '--help\0'],
  ])('can be started with a prompt of %s', (_, prompt) => {
    const { argv, env } = workplace(name).launch({ prompt });
    for (const word of [...argv, ...Object.values(env)]) {
      expect(Buffer.byteLength(word)).toBeLessThan(LONGEST_ARGUMENT);
      expect(word).not.toMatch(/^--help|\0/);
    }
  });
});

test('a long prompt is split so that joining it with spaces gives it back', () => {
  const phrase = fc.string({ unit: 'grapheme', minLength: 1, maxLength: 20 }).map((text) => `${text}. And`);
  fc.assert(
    fc.property(phrase, (text) => {
      const prompt = text.repeat(Math.ceil(200_000 / Buffer.byteLength(text)));
      expect(splitIntoArguments(prompt, 2)?.join(' ') === prompt).toBe(true);
    }),
    { numRuns: 20 },
  );
});

test('a command agent gets its arguments as written, with the prompt file filled in', () => {
  const command = ['mine', '--task={promptFile}', '$HOME; $&'];
  const { argv, folder } = workplace('mine', { agents: { mine: { command } } }).launch();
  expect(argv).toEqual(['mine', `--task=${folder.prompt}`, '$HOME; $&']);
});

describe('claude', () => {
  const settingsOf = (launched) => JSON.parse(launched.file('--settings'));

  test('may add arguments to a check of one command, but not to the commands of a longer one', () => {
    const config = { checks: ['npm test', 'rm -rf dist && make *.o'], allow: ['npx vitest'] };
    const { allow } = settingsOf(workplace('claude', config).launch()).permissions;
    expect(allow).toEqual(
      expect.arrayContaining([
        'Bash(npm test *)',
        'Bash(npx vitest *)',
        'Bash(rm -rf dist)',
        'Bash(make \\*.o)',
      ]),
    );
    expect(allow).not.toContain('Bash(rm -rf dist *)');
  });

  test('may commit only as a builder', () => {
    const { launch } = workplace('claude');
    expect(settingsOf(launch()).permissions.allow).toContain('Bash(git commit *)');
    expect(settingsOf(launch({ role: 'reviewer' })).permissions.allow).not.toContain('Bash(git commit *)');
  });

  test.each([
    [{ checkMinutes: 90 }, 91],
    [{ checkMinutes: 0.5 }, 31],
    [{ checkMinutes: null }, 24 * 60],
  ])('may run one command for longer than a check or a question takes, under %j', (limits, minutes) => {
    const { env } = workplace('claude', { limits }).launch();
    expect(Number(env.BASH_DEFAULT_TIMEOUT_MS)).toBe(minutes * 60_000);
  });

  test('keeps a freer mode that the user chose, from a file with a byte order mark', () => {
    const { home, launch } = workplace('claude');
    expect(launch().values('--permission-mode')).toEqual(['acceptEdits']);
    home.write({ '.claude/settings.json': '\ufeff{"permissions": {"defaultMode": "auto"}}\r\n' });
    expect(launch().values('--permission-mode')).toEqual([]);
  });

  test("merges the user's --settings, and still runs their status line", () => {
    const own = {
      permissions: { allow: ['WebSearch'], deny: ['Bash(curl *)'] },
      hooks: { Stop: [{ hooks: [{ type: 'command', command: 'say done' }] }] },
      statusLine: { type: 'command', command: 'wc -c # characters' },
    };
    const agents = { claude: { args: ['--settings', JSON.stringify(own)] } };
    const launched = workplace('claude', { agents }).launch();
    const { permissions, hooks, statusLine } = settingsOf(launched);

    expect(launched.values('--settings')).toHaveLength(1);
    expect(permissions).toMatchObject({
      allow: expect.arrayContaining(['WebSearch']),
      deny: ['Bash(curl *)'],
    });
    expect(hooks.Stop).toEqual([own.hooks.Stop[0], expect.anything()]);
    expect(String(execFileSync('sh', ['-c', statusLine.command], { input: '{}' })).trim()).toBe('2');
    expect(readFileSync(join(launched.folder.agent, 'status.json'), 'utf8')).toBe('{}');
  });
});

describe('codex', () => {
  test("may write what a commit needs, and not the repository's hooks, config or journal", () => {
    const { commonDir, launch } = workplace('codex');
    const inGit = (launched) => launched.values('--add-dir').map((path) => path.slice(commonDir.length));
    expect(inGit(launch())).toEqual(
      expect.arrayContaining(['/worktrees/unit', '/objects', '/refs', '/logs']),
    );
    expect(inGit(launch()).filter((path) => ['', '/reftable'].includes(path))).toEqual([]);
    expect(inGit(launch({ role: 'reviewer' }))).toEqual(['/panefleet/attempt 3', '/worktrees/unit']);
  });

  test("keeps the untracked permissions of the user's checkout, if they trust it", () => {
    const { repo, home, launch } = workplace('codex');
    repo.write({ '.codex/config.toml': '[sandbox_workspace_write]\nnetwork_access = true\n' });
    const network = 'sandbox_workspace_write.network_access=true';
    expect(launch().values('-c')).not.toContain(network);
    home.write({ '.codex/config.toml': `[projects.${JSON.stringify(repo.dir)}]\ntrust_level = "trusted"\n` });
    expect(launch().values('-c')).toContain(network);
  });

  test("leaves the sandbox to the user's arguments", () => {
    const agents = { codex: { args: ['--sandbox=read-only'] } };
    expect(workplace('codex', { agents }).launch().values('-s')).toEqual([]);
  });
});

describe('gemini', () => {
  test("trusts a worktree only as the user trusts the repository's own checkout", () => {
    const { repo, home, checkout, launch } = workplace('gemini');
    const trustWith = (folders) => {
      home.write({ '.gemini/trustedFolders.json': JSON.stringify(folders) });
      return launch().env.GEMINI_CLI_TRUST_WORKSPACE;
    };
    expect(trustWith({ [repo.dir]: 'TRUST_FOLDER' })).toBe('true');
    expect(trustWith({ [`${repo.dir}-sibling`]: 'TRUST_PARENT' })).toBe('true');
    expect(trustWith({})).toBeUndefined();
    expect(trustWith({ [repo.dir.slice(0, -1)]: 'TRUST_FOLDER' })).toBeUndefined();
    expect(trustWith({ '/': 'TRUST_FOLDER', [repo.dir]: 'DO_NOT_TRUST' })).toBeUndefined();
    expect(trustWith({ [repo.dir]: 'TRUST_FOLDER', [checkout]: 'DO_NOT_TRUST' })).toBeUndefined();
  });

  test("keeps the user's policies, and the tools that their checkout allows and excludes", () => {
    const { repo, home, launch } = workplace('gemini');
    home.write({ '.gemini/trustedFolders.json': JSON.stringify({ [repo.dir]: 'TRUST_FOLDER' }) });
    const tools = { allowed: ['run_shell_command(make)'], exclude: ['web_fetch'] };
    repo.write({ '.gemini/settings.json': `// mine\n${JSON.stringify({ tools })}` });
    const launched = launch();

    expect(launched.values('--policy')).toContain(join(home.dir, '.gemini/policies'));
    expect(parseToml(launched.file('--policy')).rule).toEqual(
      expect.arrayContaining([
        expect.objectContaining({ commandPrefix: 'make', decision: 'allow' }),
        expect.objectContaining({ toolName: 'web_fetch', decision: 'deny' }),
      ]),
    );
  });
});

describe('opencode', () => {
  /** The user's permissions after the plugin has added to them. The last pattern that matches decides. */
  async function granted(permission) {
    const { plugin } = JSON.parse(workplace('opencode').launch().env.OPENCODE_CONFIG_CONTENT);
    const source = readFileSync(new URL(plugin[0]), 'utf8');
    const { default: load } = await import(`data:text/javascript,${encodeURIComponent(source)}`);
    await (await load({})).config({ permission });
    return permission;
  }

  test("adds its plugin to the user's inline config", () => {
    const env = { OPENCODE_CONFIG_CONTENT: '{"model": "a/b", "plugin": ["theirs"]}' };
    const config = JSON.parse(workplace('opencode').launch({ env }).env.OPENCODE_CONFIG_CONTENT);
    expect(config).toMatchObject({ model: 'a/b', plugin: ['theirs', expect.stringMatching(/^file:/)] });
  });

  test('grants nothing that the user denies by name', async () => {
    const { bash } = await granted({ bash: { '*': 'ask', 'git commit *': 'deny', 'git *': 'deny' } });
    const patterns = Object.entries(bash);
    expect(patterns[0]).toEqual(['*', 'ask']);
    expect(patterns).toContainEqual(['"$PANEFLEET" *', 'allow']);
    expect(patterns).toContainEqual(['git commit *', 'deny']);
    expect(patterns.at(-1)).toEqual(['git *', 'deny']);
  });

  test("outranks the user's rule for every tool, and only within the checkout", async () => {
    const permission = await granted({ bash: 'allow', edit: 'allow', '*': 'ask' });
    expect(Object.keys(permission)[0]).toBe('*');
    expect(permission.bash).toMatchObject({ '*': 'ask', 'git commit *': 'allow' });
    expect(permission.edit).toEqual({ '*': 'allow', '../*': 'ask' });
  });
});
