import { failed } from '../core/problem.ts';
import { git } from './run.ts';

/** Returns git's version, or throws if it is too old. */
export async function checkGit(): Promise<string> {
  const version = (await git('/', ['--version'])).replace('git version ', '');
  const [major = 0, minor = 0] = version.split('.').map(Number);
  // An older git takes no config from the environment, so it would not see the fence.
  if (major * 100 + minor >= 231) return version;
  throw failed(
    `git ${version} is too old: a worker could push after it reports done.\nInstall git 2.31 or newer.`,
  );
}
