import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { copilotHome, hasOwnProvider, hasSavedLogin } from '../agents/copilot.ts';
import { piFile } from '../agents/pi.ts';
import { hasFlag, homeOf, readSettings, takeFlag } from '../agents/settings.ts';
import { type Table, tableAt, textAt, textsAt } from '../agents/table.ts';
import type { BuiltInAgent, Env } from '../core/words.ts';
import { textOf } from '../files/if-there.ts';
import { userFolders } from '../sandbox/home.ts';
import { claudeState, codexConfig, type Place } from './places.ts';

/** `found` names where the login is, never what it is. With `mayBeUnseen`, it could be somewhere that is not read. */
export type Login = { found: string } | { missing: string; mend: string; mayBeUnseen?: boolean };

/** Whether a CLI would start without asking for a login, by its own files and variables. */
export const LOGINS: Record<BuiltInAgent, (place: Place) => Login> = {
  claude,
  codex,
  gemini,
  opencode,
  copilot,
  pi,
};

const NONE = 'It has no login.';

const firstSet = (env: Table, ...names: string[]): string | undefined => names.find((name) => env[name]);
const hasKeychain = (env: Env): boolean =>
  process.platform === 'darwin' || Boolean(env.DBUS_SESSION_BUS_ADDRESS);
const foundOr = (found: string | false | undefined, lack: Login): Login => (found ? { found } : lack);

function claude({ env, root, run }: Place): Login {
  const home = env.CLAUDE_CONFIG_DIR || join(homeOf(env), '.claude');
  const layers = [
    join(home, 'settings.json'),
    ...['', '.local'].map((it) => join(root, `.claude/settings${it}.json`)),
  ].map(readSettings);
  const variables: Table = Object.assign({}, env, ...layers.map((layer) => tableAt(layer, 'env')));
  const state = claudeState(env);
  if (!state.hasCompletedOnboarding)
    return { missing: 'It has not been set up.', mend: `Start it once: ${run}` };

  const key = textAt(variables, 'ANTHROPIC_API_KEY')?.slice(-20);
  const isKey = (answer: string) => textsAt(state, 'customApiKeyResponses', answer).includes(key ?? '');
  const cloud = Object.keys(variables).find((name) =>
    /^CLAUDE_CODE_USE_(BEDROCK|VERTEX|FOUNDRY)=(1|true)$/i.test(`${name}=${variables[name]}`),
  );
  if (key && !cloud && !isKey('approved') && !isKey('rejected')) {
    return {
      missing: 'It will ask whether to use ANTHROPIC_API_KEY.',
      mend: `Start it once, and answer: ${run}`,
    };
  }
  // On macOS the login itself is in the keychain.
  const isSaved =
    readSettings(join(home, '.credentials.json')).claudeAiOauth ||
    state.primaryApiKey ||
    (process.platform === 'darwin' && state.oauthAccount);
  return foundOr(
    cloud ??
      firstSet(
        variables,
        'ANTHROPIC_AUTH_TOKEN',
        ...(isKey('approved') ? ['ANTHROPIC_API_KEY'] : []),
        'CLAUDE_CODE_OAUTH_TOKEN',
      ) ??
      (layers.some((layer) => layer.apiKeyHelper) ? 'apiKeyHelper' : Boolean(isSaved) && 'saved'),
    { missing: NONE, mend: `Log in: ${run} auth login` },
  );
}

function codex({ env, args, run }: Place): Login {
  const { home, config } = codexConfig(env);
  const given = args.map((arg) => /(?:^|=)model_provider="?([^"]+)/.exec(arg)?.[1]).findLast(Boolean);
  const name = hasFlag(args, '--oss') ? 'oss' : (given ?? textAt(config, 'model_provider') ?? 'openai');
  const provider = tableAt(config, 'model_providers', name);
  const variable = textAt(provider, 'env_key');
  if (variable) {
    const isInFile = new RegExp(`^(export )?${variable.replace(/\W/g, '')}=.`, 'm').test(
      textOf(join(home, '.env')),
    );
    return foundOr((env[variable] || isInFile) && variable, {
      missing: `Its provider "${name}" needs ${variable}.`,
      mend: 'Set that variable.',
    });
  }
  if (name !== 'openai' && !provider.requires_openai_auth) return { found: `provider ${name}` };
  const saved = readSettings(join(home, 'auth.json'));
  return foundOr(firstSet(env, 'CODEX_ACCESS_TOKEN') ?? (Object.keys(saved).length > 0 && 'saved'), {
    missing: NONE,
    mend: env.OPENAI_API_KEY
      ? `Give it your key: printenv OPENAI_API_KEY | ${run} login --with-api-key`
      : `Log in: ${run} login`,
    mayBeUnseen:
      /keyring|auto/.test(textAt(config, 'cli_auth_credentials_store') ?? '') ||
      hasFlag(args, '--profile', '-p'),
  });
}

function gemini({ env, run }: Place): Login {
  const home = join(env.GEMINI_CLI_HOME || homeOf(env), '.gemini');
  const method = textAt(readSettings(join(home, 'settings.json')), 'security', 'auth', 'selectedType');
  const files = [join(home, '.env'), join(home, '../.env')].map(textOf).join('\n');
  const isSet = (name: string) => Boolean(env[name]) || new RegExp(`^(export )?${name}=.`, 'm').test(files);
  const isSaved = existsSync(join(home, 'gemini-credentials.json'));
  const mend = `Start it once, and sign in: ${run}`;
  if (method === undefined) return { missing: 'It will ask how to sign in.', mend };
  const mayBeUnseen = hasKeychain(env);
  if (method === 'oauth-personal') {
    const hasAccount = isSaved || existsSync(join(home, 'oauth_creds.json')) || env.GOOGLE_CLOUD_ACCESS_TOKEN;
    return foundOr(hasAccount && 'saved', { missing: NONE, mend, mayBeUnseen });
  }
  if (method === 'gemini-api-key') {
    const lack = { missing: 'It has no key.', mend: 'Set GEMINI_API_KEY.', mayBeUnseen };
    return foundOr(isSet('GEMINI_API_KEY') ? 'GEMINI_API_KEY' : isSaved && 'saved', lack);
  }
  const hasProject =
    isSet('GOOGLE_API_KEY') || ['GOOGLE_CLOUD_PROJECT', 'GOOGLE_CLOUD_LOCATION'].every(isSet);
  return foundOr((method !== 'vertex-ai' || hasProject) && method, {
    missing: 'It has no project on Vertex AI.',
    mend: 'Set GOOGLE_CLOUD_PROJECT and GOOGLE_CLOUD_LOCATION, or GOOGLE_API_KEY.',
  });
}

function copilot({ env, run }: Place): Login {
  if (
    hasOwnProvider(env) ||
    existsSync(env.COPILOT_PROVIDERS_CONFIG || join(copilotHome(env), 'providers.json'))
  ) {
    return { found: 'your own provider' };
  }
  const variable = firstSet(env, 'COPILOT_GITHUB_TOKEN', 'GH_TOKEN', 'GITHUB_TOKEN');
  const hasGh = /user:/.test(
    textOf(join(env.GH_CONFIG_DIR || join(userFolders(env).config, 'gh'), 'hosts.yml')),
  );
  const isClassic = env[variable ?? '']?.startsWith('ghp_');
  return foundOr((!isClassic && variable) || (hasSavedLogin(env) && 'saved') || (hasGh && "gh's"), {
    missing: isClassic ? `It takes no classic token, which ${variable} is.` : NONE,
    mend: `Log in: ${run} login`,
  });
}

function opencode({ env, args, run }: Place): Login {
  const { config, data } = userFolders(env);
  const files = ['json', 'jsonc'].map((ending) => join(config, `opencode/opencode.${ending}`));
  const layers = [env.OPENCODE_CONFIG ?? '', ...files].map(readSettings);
  const model =
    takeFlag(args, '--model').value ??
    takeFlag(args, '-m').value ??
    layers.map((it) => textAt(it, 'model')).find(Boolean);
  const own = Object.assign({}, ...layers.map((layer) => tableAt(layer, 'provider')));
  const login = withProvider(
    model?.split('/')[0],
    readSettings(join(data, 'opencode/auth.json')),
    own,
    env,
    `${run} auth login`,
  );
  // With no model chosen it takes a free one, and a project may name providers of its own.
  return 'found' in login
    ? login
    : { ...login, mayBeUnseen: login.mayBeUnseen || !model || Boolean(env.OPENCODE_CONFIG_CONTENT) };
}

function pi({ env, args, run }: Place): Login {
  if (hasFlag(args, '--api-key')) return { found: '--api-key' };
  const model = takeFlag(args, '--model').value;
  const usual = model
    ? /^([^/]+)\//.exec(model)?.[1]
    : textAt(piFile(env, 'settings.json'), 'defaultProvider');
  const provider = takeFlag(args, '--provider').value ?? usual;
  const own = tableAt(piFile(env, 'models.json'), 'providers');
  const variable = /^\$\{?(\w+)\}?$/.exec(textAt(own, provider ?? '', 'apiKey') ?? '')?.[1];
  const saved = piFile(env, 'auth.json');
  if (variable && !env[variable] && !saved[provider ?? '']) {
    return { missing: `Its provider "${provider}" needs ${variable}.`, mend: 'Set that variable.' };
  }
  return withProvider(provider, saved, own, env, `${run} auth login ${provider ?? 'PROVIDER'}`);
}

const KEYS = new Map([
  ['anthropic', /^ANTHROPIC_(API_KEY|\w*TOKEN\w*)$/],
  ['openai', /^OPENAI_API_KEY$/],
  ['google', /^(GEMINI|GOOGLE_GENERATIVE_AI)_API_KEY$/],
  ['openrouter', /^OPENROUTER_API_KEY$/],
  ['github-copilot', /^(COPILOT_GITHUB|GH|GITHUB)_TOKEN$/],
]);

/** For a CLI that takes any provider: a login for the chosen one, or with none chosen, for any. */
function withProvider(name: string | undefined, saved: Table, own: Table, env: Env, command: string): Login {
  const has = (table: Table) => (name ? name in table : Object.keys(table).length > 0);
  const known = KEYS.get(name ?? '');
  const pattern =
    known ?? (name ? new RegExp(`^${name.split(/\W/)[0]}_\\w*KEY$`, 'i') : /_API_KEY$|^ANTHROPIC_\w*TOKEN$/);
  const variable = Object.keys(env).find((each) => env[each] && pattern.test(each));
  return foundOr((has(saved) && 'saved') || variable || (has(own) && 'your own provider'), {
    missing: name ? `It has no login for "${name}".` : NONE,
    mend: `Log in: ${command}`,
    mayBeUnseen: name !== undefined && !known,
  });
}
