import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Env } from '../core/words.ts';
import { pathsIn, textOf } from '../files/if-there.ts';
import { userFolders } from './home.ts';

const IN_HOME = [
  ...[
    '.aws',
    '.azure',
    '.kube',
    '.oci',
    '.vault-token',
    '.terraform.d/credentials.tfrc.json',
    '.terraformrc',
  ],
  ...['.netrc', '.git-credentials', '.git-credential-cache', '.pgpass', '.my.cnf', '.password-store'],
  ...['.pypirc', '.gem/credentials', '.fly/config.yml', '.pulumi/credentials.json', '.s3cfg', '.boto'],
  ...['.bash_history', '.zsh_history', '.mozilla', 'Library/Cookies'],
];
const IN_CONFIG = [
  // The `env` of an agent there may hold a key.
  'panefleet',
  ...['gh', 'hub', 'glab-cli', 'github-copilot', 'git/credentials', 'gcloud', 'doctl', 'hcloud', 'op'],
  ...[
    'rclone',
    'sops',
    'stripe',
    'netlify',
    '.wrangler',
    'containers/auth.json',
    'google-chrome',
    'chromium',
  ],
];
const NAMED_BY = [
  'GH_CONFIG_DIR',
  'AWS_SHARED_CREDENTIALS_FILE',
  'CLOUDSDK_CONFIG',
  'AZURE_CONFIG_DIR',
  'KUBECONFIG',
];

/** The user's credentials in files, and the sockets that give them out or run commands for whoever asks. */
export function hiddenPaths(env: Env, root: string): string[] {
  const { home, config, cache, data, cargo, gnupg, npmrc } = userFolders(env);
  const docker = join(env.DOCKER_CONFIG || join(home, '.docker'), 'config.json');
  const runtime = env.XDG_RUNTIME_DIR || `/run/user/${process.getuid?.()}`;
  return [
    ...IN_HOME.map((name) => join(home, name)),
    ...IN_CONFIG.map((name) => join(config, name)),
    ...NAMED_BY.flatMap((name) => env[name]?.split(':') ?? []),
    ...pathsIn(join(home, '.ssh')).filter(isPrivateToSsh),
    ...['private-keys-v1.d', 'secring.gpg', 'openpgp-revocs.d'].map((name) => join(gnupg, name)),
    ...['credentials', 'credentials.toml'].map((name) => join(cargo, name)),
    ...['huggingface/token', 'huggingface/stored_tokens', 'git/credential'].map((name) => join(cache, name)),
    ...['keyrings', 'com.vercel.cli'].map((name) => join(data, name)),
    ...agentLogins(env),
    ...agentLogins({ HOME: home }),
    // Without a login of its own it only says how to reach Docker.
    ...(/"(auth|identitytoken)"\s*:\s*"[^"]/.test(textOf(docker)) ? [docker] : []),
    ...(isOnlyLogin(npmrc, root, env) ? [npmrc] : []),
    ...['bus', 'systemd', 'keyring'].map((name) => join(runtime, name)),
    // In a user's namespace root's files are nobody's, and ssh then refuses to start for these.
    ...(process.platform === 'linux' && process.getuid?.() !== 0 ? ['/etc/ssh/ssh_config.d'] : []),
    join(env.TMUX_TMPDIR || '/tmp', `tmux-${process.getuid?.()}`),
  ].filter((path) => path.startsWith('/'));
}

/** Where the agent CLIs keep their logins, under that environment. */
export function agentLogins(env: Env): string[] {
  const { home, data } = userFolders(env);
  return [
    join(env.CLAUDE_CONFIG_DIR || join(home, '.claude'), '.credentials.json'),
    join(env.CODEX_HOME || join(home, '.codex'), 'auth.json'),
    join(env.GEMINI_CLI_HOME || home, '.gemini/oauth_creds.json'),
    join(data, 'opencode/auth.json'),
    join(env.COPILOT_HOME || join(home, '.copilot'), 'config.json'),
    ...['auth.json', 'models.json'].map((name) =>
      join(env.PI_CODING_AGENT_DIR || join(home, '.pi/agent'), name),
    ),
  ];
}

/** ssh-agent signs for whoever shows it the public key, so that and its socket stay in sight. */
const isPrivateToSsh = (path: string): boolean =>
  !/(\.pub|\/(config|known_hosts2?|allowed_signers|agent))$/.test(path) &&
  !statSync(path, { throwIfNoEntry: false })?.isSocket();

/** What `npm login` leaves can publish. Where a registry is named, the login is what installs from it. */
function isOnlyLogin(npmrc: string, root: string, env: Env): boolean {
  const lines = textOf(npmrc).match(/^\s*[^\s#;].*/gm) ?? [];
  return (
    lines.length > 0 &&
    lines.every((line) => line.trim().startsWith('//')) &&
    !/registry/i.test(
      `${textOf(join(root, '.npmrc'))} ${Object.keys(env).filter((name) => /^npm_/i.test(name))}`,
    )
  );
}
