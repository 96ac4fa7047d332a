import type { SavedConfig } from '../../core/config.ts';
import { badInput } from '../../core/problem.ts';
import { isBranchName } from '../../git/branches.ts';
import { fetchRef, remoteDefaultBranch } from '../../git/remotes.ts';
import type { Base, Init } from '../commands/base.ts';
import type { Services } from '../context.ts';
import { upstreamRemote } from './remotes.ts';

/** BASE for a new run under pr or contribute delivery: a branch of the remote, as it stands there. */
export async function remoteBase(
  { paths: { root }, settings }: Services,
  init: Init,
  config: SavedConfig,
): Promise<Base> {
  const options = { env: settings.latest() };
  const { name } = await upstreamRemote(root, config);
  if (init.from !== undefined) {
    throw badInput(`Under ${config.delivery} delivery units start from BASE on ${name}.\nLeave out --from.`);
  }
  const defaultBranch = await remoteDefaultBranch(root, name, options);
  if (!defaultBranch) throw badInput(`The remote ${name} has no default branch.\nPush a first commit to it.`);
  const base = init.base ?? defaultBranch;
  const baseSha = (await isBranchName(root, base)) && (await fetchRef(root, name, base, options));
  if (!baseSha)
    throw badInput(`The remote ${name} has no branch ${base}.\nPush it first, or give another --base.`);
  return { base, baseSha, defaultBranch };
}
