import { mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { BuiltInAgent, Env } from '../../../src/core/words.ts';
import { anthropic } from '../mock/anthropic.ts';
import { chat } from '../mock/chat.ts';
import { copilot } from '../mock/copilot.ts';
import { gemini } from '../mock/gemini.ts';
import type { Api } from '../mock/model.ts';
import { pi } from '../mock/pi.ts';
import { responses } from '../mock/responses.ts';

export const CLI_BIN = join(import.meta.dirname, '../node_modules/.bin');

/** The CLIs treat the temp folder specially: Codex's sandbox may write anywhere in it. */
export const OUTSIDE_TEMP = realpathSync('/var/tmp');

/** Even with updates off, some CLIs fetch news and plugins. The mock is their proxy, and hangs up. */
export const offline = (url: string): Env => ({ HTTPS_PROXY: url, NO_PROXY: '127.0.0.1' });

const DUMMY_KEY = 'dummy-key-00000000000000000000';

/** An empty home, the mock's address, and the checkout that the user has trusted, if any. */
type Account = { home: string; url: string; trusted: string | null };

/** For each CLI: its model's API, and a user's set-up that points it at the mock and nowhere else. */
export const CLIS: Record<BuiltInAgent, { api: Api; setUp(account: Account): Env }> = {
  claude: {
    api: anthropic,
    setUp({ home, url, trusted }) {
      save(join(home, '.claude.json'), {
        hasCompletedOnboarding: true,
        customApiKeyResponses: { approved: [DUMMY_KEY.slice(-20)] },
        projects: trusted ? { [trusted]: { hasTrustDialogAccepted: true } } : {},
      });
      return {
        ANTHROPIC_BASE_URL: url,
        ANTHROPIC_API_KEY: DUMMY_KEY,
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
        CLAUDE_CODE_MAX_RETRIES: '2',
        DISABLE_AUTOUPDATER: '1',
      };
    },
  },

  codex: {
    api: responses,
    setUp({ home, url, trusted }) {
      const lines = [
        'model_provider = "mock"',
        'check_for_update_on_startup = false',
        'analytics.enabled = false',
        'features.plugins = false',
        '[model_providers.mock]',
        'name = "mock"',
        `base_url = "${url}/v1"`,
        'env_key = "OPENAI_API_KEY"',
        'wire_api = "responses"',
        'request_max_retries = 0',
        'stream_max_retries = 2',
        ...(trusted ? [`[projects.${JSON.stringify(trusted)}]`, 'trust_level = "trusted"'] : []),
      ];
      save(join(home, '.codex/config.toml'), `${lines.join('\n')}\n`);
      return { OPENAI_API_KEY: DUMMY_KEY };
    },
  },

  gemini: {
    api: gemini,
    setUp({ home, url, trusted }) {
      save(join(home, '.gemini/settings.json'), {
        security: { auth: { selectedType: 'gemini-api-key' } },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        privacy: { usageStatisticsEnabled: false },
      });
      if (trusted) save(join(home, '.gemini/trustedFolders.json'), { [trusted]: 'TRUST_FOLDER' });
      return { GEMINI_API_KEY: DUMMY_KEY, GOOGLE_GEMINI_BASE_URL: url };
    },
  },

  opencode: {
    api: chat,
    setUp({ home, url }) {
      save(join(home, '.config/opencode/opencode.json'), {
        $schema: 'https://opencode.ai/config.json',
        model: 'mock/demo',
        enabled_providers: ['mock'],
        // A careful user: left to itself, OpenCode asks about nothing inside the project.
        permission: { bash: 'ask', edit: 'ask' },
        provider: {
          mock: {
            npm: '@ai-sdk/openai-compatible',
            options: { baseURL: `${url}/v1`, apiKey: DUMMY_KEY },
            models: { demo: { cost: { input: 3, output: 15 } } },
          },
        },
      });
      return {
        OPENCODE_DISABLE_AUTOUPDATE: '1',
        OPENCODE_DISABLE_MODELS_FETCH: '1',
        OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
        npm_config_offline: 'true',
      };
    },
  },

  copilot: {
    api: copilot,
    setUp({ home, url, trusted }) {
      save(join(home, '.copilot/config.json'), { trustedFolders: trusted ? [trusted] : [] });
      return {
        COPILOT_OFFLINE: 'true',
        COPILOT_AUTO_UPDATE: 'false',
        COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
        COPILOT_PROVIDER_API_KEY: DUMMY_KEY,
        COPILOT_PROVIDER_MAX_PROMPT_TOKENS: '1000000',
        COPILOT_MODEL: 'claude-sonnet-4.6',
        // It would unpack 235 MB into each empty home.
        COPILOT_PKG_CACHE_HOME: join(CLI_BIN, '../.cache/copilot'),
      };
    },
  },

  pi: {
    api: pi,
    setUp({ home, url, trusted }) {
      const cost = { input: 3, output: 15, cacheRead: 0, cacheWrite: 0 };
      const models = [{ id: 'demo', cost, contextWindow: 1_000_000 }];
      const mock = { baseUrl: `${url}/v1`, api: 'openai-completions', apiKey: DUMMY_KEY, models };
      save(join(home, '.pi/agent/models.json'), { providers: { mock } });
      save(join(home, '.pi/agent/settings.json'), { defaultProvider: 'mock', defaultModel: 'demo' });
      if (trusted) save(join(home, '.pi/agent/trust.json'), { [trusted]: true });
      return { PI_OFFLINE: '1' };
    },
  },
};

export function save(file: string, content: unknown): void {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, typeof content === 'string' ? content : JSON.stringify(content));
}
