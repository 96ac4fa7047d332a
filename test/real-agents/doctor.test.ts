// The set-ups here are those under which the other tests see each real CLI start with no dialog.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { BUILT_IN_AGENTS } from '../../src/core/words.ts';
import { makeFleet } from '../support/fleet.ts';
import { startModel } from './mock/model.ts';
import { CLI_BIN, CLIS, offline, save } from './support/clis.ts';

const withClis = (config) =>
  makeFleet({
    config,
    files: { '.pi/settings.json': '{}' },
    env: { PATH: `${CLI_BIN}:${process.env.PATH}` },
  });

async function faults(fleet, result = 'fail') {
  const { stdout } = await fleet.run('doctor', '--json');
  const found = JSON.parse(stdout).checks.filter((check) => check.result === result);
  return Object.fromEntries(found.map(({ name, detail }) => [name, detail]));
}

const each = (kind, names) => names.map((name) => `${kind} ${name}`);

test('doctor tells a missing login and an untrusted folder of each CLI, and asks no model', async () => {
  const fleet = withClis({ builder: 'claude', reviewers: [...BUILT_IN_AGENTS] });
  const { env, repo } = fleet;
  const model = await startModel(CLIS.claude.api);
  onTestFinished(model.close);
  const setUp = (trusted) => {
    for (const name of BUILT_IN_AGENTS)
      Object.assign(env, offline(model.url), CLIS[name].setUp({ home: env.HOME, url: model.url, trusted }));
  };
  // OpenCode has free models, and asks for no trust.
  const asking = BUILT_IN_AGENTS.filter((name) => name !== 'opencode');

  const bare = await faults(fleet);
  expect(Object.keys(bare).sort()).toEqual([...each('login', asking), ...each('trust', asking)].sort());
  expect(bare['login codex']).toContain('codex login');
  expect(bare['trust copilot']).toMatch(/cd .* && copilot$/);
  expect(await faults(fleet, 'note')).toHaveProperty(['login opencode']);

  setUp(null);
  expect(Object.keys(await faults(fleet)).sort()).toEqual(each('trust', asking).sort());
  setUp(repo.dir);
  expect(await faults(fleet)).toEqual({});

  env.ANTHROPIC_API_KEY = 'another-key-11111111111111111111';
  delete env.OPENAI_API_KEY;
  delete env.COPILOT_PROVIDER_BASE_URL;
  env.GH_TOKEN = 'ghp_classic';
  rmSync(join(env.HOME, '.pi/agent/models.json'));
  save(join(env.HOME, '.pi/agent/settings.json'), { defaultProvider: 'openai' });
  expect(await faults(fleet)).toEqual({
    'login claude': expect.stringContaining('will ask whether to use ANTHROPIC_API_KEY'),
    'login codex': expect.stringContaining('needs OPENAI_API_KEY'),
    'login copilot': expect.stringContaining('no classic token'),
    'login pi': expect.stringContaining('pi auth login openai'),
  });
  expect(await fleet.ok('doctor').catch(String)).not.toMatch(/another-key|ghp_classic/);
  expect(model.requestCount()).toBe(0);
});

test("doctor looks at a fallback under its entry's env, and names a fallback or a price that cannot work", async () => {
  const price = { input: 3, output: 15 };
  const fleet = withClis({
    builder: 'codex',
    reviewers: ['quick', 'lost', 'keyed'],
    agents: {
      codex: { fallback: 'work' },
      work: { use: 'codex', env: { CODEX_HOME: '~/work' } },
      quick: { use: 'codex', model: 'small', fallback: 'codex' },
      lost: { use: 'codex', fallback: 'nobody' },
      keyed: { use: 'codex', env: { OPENAI_API_KEY: '$SECOND_KEY' } },
    },
    prices: { Small: price, codex: price, large: { input: 0.000003, output: 0.000015 }, fine: price },
  });
  const { env, repo } = fleet;
  const logIn = (folder) => {
    save(join(env.HOME, folder, 'auth.json'), { OPENAI_API_KEY: 'dummy' });
    save(
      join(env.HOME, folder, 'config.toml'),
      `[projects.${JSON.stringify(repo.dir)}]\ntrust_level = "trusted"\n`,
    );
  };
  logIn('.codex');
  expect(await faults(fleet)).toEqual({
    'login work': expect.stringMatching(/CODEX_HOME=\S+\/work'? codex login/),
    'trust work': expect.stringContaining('CODEX_HOME='),
    'fallback quick': expect.stringContaining('same account'),
    'fallback lost': expect.stringContaining('no agent "nobody"'),
    'agent nobody': expect.any(String),
    'agent keyed': expect.stringContaining('$SECOND_KEY, which is not set'),
    prices: expect.stringMatching(
      /^"Small".*Did you mean "small".*\n"codex" matches no model.*\n"large".*one token.*$/,
    ),
  });
  logIn('work');
  expect(await faults(fleet)).not.toHaveProperty(['login work']);
});
