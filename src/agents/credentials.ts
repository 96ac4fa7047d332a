import { isSecret } from '../core/secrets/recognise.ts';

/** Credentials that an agent may need for its model, by whose they are. */
const CLOUDS = {
  aws: /^AWS_(ACCESS_KEY_ID|SECRET_ACCESS_KEY|(SESSION|SECURITY)_TOKEN|BEARER_TOKEN_\w+|WEB_IDENTITY_TOKEN_FILE|CONTAINER_(CREDENTIALS|AUTHORIZATION)_\w+)$/,
  google:
    /^(GOOGLE_(APPLICATION_CREDENTIALS|CREDENTIALS|OAUTH_ACCESS_TOKEN|GHA_CREDS_PATH|CLOUD_KEYFILE_JSON)|CLOUDSDK_AUTH_\w+|GCLOUD_SERVICE_KEY|GCP_SA_KEY)$/,
  azure:
    /^(AZURE|ARM)_(CLIENT_(SECRET|CERTIFICATE\w*)|PASSWORD|FEDERATED_TOKEN_FILE|ACCESS_KEY|OIDC_TOKEN|SAS_TOKEN)$/,
  github: /^(GH|GITHUB)_((ENTERPRISE_|API_|PERSONAL_ACCESS_|OAUTH_)?TOKEN|PAT)$/,
};

export type Cloud = keyof typeof CLOUDS;

const OTHERS = [
  // Forges and their CI
  /^(ACTIONS_(RUNTIME|ID_TOKEN_REQUEST)|HOMEBREW_GITHUB_API|GITLAB(_ACCESS|_PRIVATE)?|GLAB|GL|CI_JOB|BITBUCKET)_TOKEN$/,
  // Registries
  /^(NPM(_AUTH)?|NODE_AUTH|YARN_NPM_AUTH|BUN_AUTH|JSR|CARGO_REGISTR(Y|IES_\w+)|PYPI(_API)?|DOCKER(HUB)?)_TOKEN$/,
  /^npm_config_(.*:)?_(auth|authToken|password)$/i,
  /^(TWINE|FLIT|DOCKER(HUB)?|CI_REGISTRY|MAVEN|SONATYPE|OSSRH)_PASSWORD$/,
  /^(UV_PUBLISH_(TOKEN|PASSWORD)|POETRY_PYPI_TOKEN_\w+|(GEM_HOST|RUBYGEMS|NUGET|HEX)_API_KEY)$/,
  /^(YARN_NPM_AUTH_IDENT|DOCKER_AUTH_CONFIG|COMPOSER_AUTH)$/,
  // Clouds
  /^AZURE_(STORAGE_(KEY|SAS_TOKEN|CONNECTION_STRING)|DEVOPS_EXT_PAT|CREDENTIALS)$/,
  /^(CLOUDFLARE|CF|HEROKU|FLY|FASTLY)_API_(TOKEN|KEY)$/,
  /^(DIGITALOCEAN(_ACCESS)?|HCLOUD|LINODE|VERCEL|NETLIFY_AUTH|RAILWAY|FIREBASE|SUPABASE_ACCESS|PULUMI_ACCESS|VAULT|TFE)_TOKEN$/,
  /^TF_TOKEN_/,
];

export const isWellKnown = (name: string): boolean =>
  [...Object.values(CLOUDS), ...OTHERS].some((pattern) => pattern.test(name));

/** Without these an install would fail, or go to the public registry instead. Their passwords are masked. */
const ROUTES =
  /^((https?|all)_proxy|(pip|uv)_(extra_|default_)?index(_url)?|npm_config_\w*(registry|proxy)|goproxy|yarn_(npm_)?registry(_server)?)$/i;

export const isCredential = (name: string, value: string): boolean =>
  isWellKnown(name) || (isSecret(name, value) && !ROUTES.test(name));

const OWN_KEYS: Record<string, RegExp> = {
  claude: /^(ANTHROPIC|CLAUDE)_/,
  codex: /^(OPENAI|CODEX|AZURE_OPENAI)_/,
  gemini: /^GEMINI_|^GOOGLE_(API_KEY|CLOUD_ACCESS_TOKEN)$/,
  copilot: /^COPILOT_/,
};

/** For a program that can use any model. */
const ANY_KEY =
  /^(ANTHROPIC|CLAUDE|OPENAI|CODEX|AZURE_OPENAI|GEMINI|OPENCODE|COPILOT|AIDER|LITELLM)_|^(GOOGLE(_GENERATIVE_AI)?|AZURE|OPENROUTER|AI_GATEWAY|XAI|GROQ|MISTRAL|CODESTRAL|DEEPSEEK|TOGETHER(AI)?|FIREWORKS(_AI)?|CEREBRAS|COHERE|MOONSHOT|DASHSCOPE|ZHIPU|ZAI|MINIMAX|OLLAMA|DEEPINFRA|NVIDIA|PERPLEXITY|CURSOR|AMP|FACTORY|LLM|KIMI|BASETEN|RADIUS|GOOGLE_CLOUD|(ZAI_CODING|MINIMAX)_CN|(QWEN|XIAOMI)\w*)_API_KEY$/;

export const isModelKey = (name: string): boolean => ANY_KEY.test(name);

/** Whether an agent needs this credential to reach its model. `settings` is the text of its arguments and its provider's settings. */
export const reachesModel = (name: string, program: string, clouds: Cloud[], settings: string): boolean =>
  clouds.some((cloud) => CLOUDS[cloud].test(name)) ||
  (Object.hasOwn(OWN_KEYS, program) ? (OWN_KEYS[program] as RegExp) : ANY_KEY).test(name) ||
  (!isWellKnown(name) && settings.split(/\W+/).includes(name));

const PROVIDERS: Record<Cloud, RegExp> = {
  aws: /bedrock/i,
  google: /vertex/i,
  azure: /azure|foundry/i,
  github: /copilot|github-models/i,
};

/** The clouds that the names of models or providers point to. */
export const cloudsNamedIn = (names: unknown[]): Cloud[] =>
  (Object.keys(PROVIDERS) as Cloud[]).filter((cloud) =>
    names.some((name) => typeof name === 'string' && PROVIDERS[cloud].test(name)),
  );
