import { badInput } from '../core/problem.ts';
import { tryGit } from './run.ts';

export type Identity = { name: string; email: string };

/** The author that a commit made in `cwd` would get. One that git guesses from the host name is none. */
export async function gitIdentity(cwd: string, env?: NodeJS.ProcessEnv): Promise<Identity> {
  const { stdout } = await tryGit(cwd, ['-c', 'user.useConfigOnly=true', 'var', 'GIT_AUTHOR_IDENT'], { env });
  const [, name, email] = /^(.+) <(.+)>/.exec(stdout) ?? [];
  if (name && email) return { name, email };
  throw badInput(
    'git has no identity here, so nobody can commit. Set one: git config user.name "Your Name" && git config user.email you@example.com',
  );
}
