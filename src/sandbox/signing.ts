import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { Env } from '../core/words.ts';
import { pathsIn } from '../files/if-there.ts';
import { askGit } from '../git/run.ts';
import { userFolders } from './home.ts';

/** A gpg-agent that a commit started inside the sandbox would find no keys, so it is started outside. */
export async function wakeSigner(checkout: string, env: Env): Promise<void> {
  if (pathsIn(join(userFolders(env).gnupg, 'private-keys-v1.d')).length === 0) return;
  if ((await askGit(checkout, ['config', '--type=bool', 'commit.gpgSign'], { env })) !== 'true') return;
  // Where this fails, so does the commit, and git says why.
  await promisify(execFile)('gpgconf', ['--launch', 'all'], { cwd: '/', env, timeout: 10_000 }).catch(
    () => {},
  );
}
