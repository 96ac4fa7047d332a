import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { failed } from '../core/problem.ts';
import type { PathRule } from '../core/sandbox/policy.ts';
import { oneLine } from '../core/text.ts';
import type { Env } from '../core/words.ts';
import { pathsIn } from '../files/if-there.ts';
import { askGit } from '../git/run.ts';
import { userFolders } from './home.ts';
import { sandboxProgram, wrap } from './wrap.ts';

/** A gpg-agent that a commit started inside the sandbox would find no keys, so it is started outside. */
export async function wakeSigner(checkout: string, env: Env): Promise<void> {
  if (pathsIn(join(userFolders(env).gnupg, 'private-keys-v1.d')).length === 0) return;
  if ((await askGit(checkout, ['config', '--type=bool', 'commit.gpgSign'], { env })) !== 'true') return;
  // Where this fails, so does the commit, and git says why.
  await promisify(execFile)('gpgconf', ['--launch', 'all'], { cwd: '/', env, timeout: 10_000 }).catch(
    () => {},
  );
}

const SIGNING_MS = 30_000;

/**
 * Throws if the repository signs its commits with an SSH key that no commit under these rules could use. With
 * `unlessAgent` nothing is tried where an SSH agent runs, since its key may ask for a touch.
 */
export async function requireSshSigning(
  checkout: string,
  rules: PathRule[],
  env: Env,
  { unlessAgent = false } = {},
): Promise<void> {
  if (unlessAgent && env.SSH_AUTH_SOCK) return;
  const setting = (...args: string[]) => askGit(checkout, ['config', ...args], { env });
  if ((await setting('gpg.format')) !== 'ssh' || (await setting('--type=bool', 'commit.gpgSign')) !== 'true')
    return;
  if (unlessAgent && (await setting('gpg.ssh.program'))) return;
  const sign = ['git', 'commit-tree', '-S', '-m', 'A trial of signing', 'HEAD^{tree}'];
  const [program = '', ...args] = wrap({ rules, hosts: null }, sign, sandboxProgram(env) ?? 'bwrap');
  await promisify(execFile)(program, args, { cwd: checkout, env, timeout: SIGNING_MS }).catch((error) => {
    throw failed(
      `commits cannot be signed in the sandbox, which hides your keys (${oneLine(error.stderr || error.message, 200)}). Give the key to an SSH agent: eval "$(ssh-agent)"; ssh-add KEY`,
    );
  });
}
