import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { paneEnvironment } from '../../src/agents/environment.ts';
import { resolveAgent } from '../../src/agents/resolve.ts';
import { configSchema } from '../../src/core/config.ts';
import { withInclude } from '../../src/git/wall/include.ts';
import { makeRepo, scratch } from '../support/repo.ts';

const envOf = (names: string[]) => Object.fromEntries(names.map((name) => [name, '1']));
const agentOf = (name, args = []) => resolveAgent(name, configSchema.parse({ agents: { [name]: { args } } }));

const KEPT = [
  ...['PATH', 'TMUX_TMPDIR', 'SSH_AUTH_SOCK', 'GIT_AUTHOR_NAME', 'GIT_CONFIG_COUNT', 'AWS_REGION'],
  ...['CODEX_HOME', 'GEMINI_CLI_HOME'],
  ...['OPENCODE_CONFIG', 'npm_config_registry'],
];
const MARKS = [
  ...['TMUX', 'TMUX_PANE', 'PANEFLEET', 'PANEFLEET_UNIT', 'GIT_DIR', 'GIT_INDEX_FILE', 'CLAUDECODE'],
  ...['CLAUDE_CODE_SESSION_ID', 'CLAUDE_CODE_MESSAGING_TOKEN', 'CODEX_THREAD_ID', 'GEMINI_CLI', 'OPENCODE'],
];
const CREDENTIALS = [
  ...['GH_TOKEN', 'GITHUB_TOKEN', 'NPM_TOKEN', 'npm_config_//example.com/:_authToken', 'TWINE_PASSWORD'],
  ...['AWS_SECRET_ACCESS_KEY', 'GOOGLE_APPLICATION_CREDENTIALS', 'AZURE_CLIENT_SECRET'],
];

test("a pane gets the client's environment without credentials and the marks of what runs the client", () => {
  expect(paneEnvironment(envOf([...KEPT, ...MARKS, ...CREDENTIALS]), [])).toEqual(envOf(KEPT));
});

const MODEL_KEYS = [
  'ANTHROPIC_API_KEY',
  'CLAUDE_CODE_OAUTH_TOKEN',
  'OPENAI_API_KEY',
  'GROQ_API_KEY',
  'OWN_PROXY_KEY',
];

test.each([
  ['claude', { args: [] }, MODEL_KEYS.slice(0, 2)],
  [
    'codex',
    { args: ['-c', 'model_providers.own.env_key="OWN_PROXY_KEY"'] },
    ['OPENAI_API_KEY', 'OWN_PROXY_KEY'],
  ],
  ['any', { command: ['aider'] }, MODEL_KEYS.slice(0, 4)],
  ['checks', undefined, []],
])('%s gets the keys of its own model alone', (name, entry, needed) => {
  const client = { HOME: scratch(), ...Object.fromEntries(MODEL_KEYS.map((key) => [key, 'made-up'])) };
  const agent = entry && resolveAgent(name, configSchema.parse({ agents: { [name]: entry } }));
  expect(Object.keys(paneEnvironment(client, [], agent))).toEqual(['HOME', ...needed]);
});

test('passEnv lets a credential through, but never the way to a tmux server', () => {
  const client = envOf(['NPM_TOKEN', 'GH_TOKEN', 'TMUX']);
  expect(paneEnvironment(client, ['NPM_TOKEN', 'TMUX'])).toEqual(envOf(['NPM_TOKEN']));
});

test.each([
  ['claude', [], {}, []],
  ['claude', [], { CLAUDE_CODE_USE_BEDROCK: '1' }, ['AWS_SECRET_ACCESS_KEY']],
  ['claude', [], { CLAUDE_CODE_USE_BEDROCK: '0' }, []],
  ['codex', [], { CLAUDE_CODE_USE_BEDROCK: '1' }, []],
  ['gemini', [], { GOOGLE_GENAI_USE_VERTEXAI: 'true' }, ['GOOGLE_APPLICATION_CREDENTIALS']],
  ['opencode', ['-m', 'github-copilot/any'], {}, ['GH_TOKEN', 'GITHUB_TOKEN']],
  ['copilot', [], {}, ['GH_TOKEN', 'GITHUB_TOKEN']],
  ['copilot', [], { COPILOT_GITHUB_TOKEN: 'its own' }, []],
])('%s %j with %j keeps only the credentials that reach its model', (name, args, more, needed) => {
  const settings = { HOME: scratch(), ...more };
  const env = paneEnvironment({ ...envOf(CREDENTIALS), ...settings }, [], agentOf(name, args));
  expect(env).toEqual({ ...envOf(needed), ...settings });
});

test("the fence stops git once it is raised, and leaves the user's own entries in force until then", () => {
  const fence = join(scratch(), "the user's fence");
  const own = { GIT_CONFIG_COUNT: '1', GIT_CONFIG_KEY_0: 'user.name', GIT_CONFIG_VALUE_0: 'Own' };
  const options = { cwd: makeRepo().dir, env: withInclude({ PATH: process.env.PATH, ...own }, fence) };

  writeFileSync(fence, '');
  expect(String(spawnSync('git', ['config', 'user.name'], options).stdout)).toBe('Own\n');
  writeFileSync(fence, '[unparsable');
  expect(spawnSync('git', ['commit', '--allow-empty', '-m', 'Late'], options).status).toBe(128);
});
