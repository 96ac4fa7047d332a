import type { Config } from '../../core/config.ts';
import { modeOf } from '../../core/delivery/modes.ts';
import { badInput } from '../../core/problem.ts';
import { listRemotes, type Remote } from '../../git/remotes.ts';

/** The remote that BASE comes from and pull requests go to. */
export async function upstreamRemote(
  root: string,
  { delivery, github }: Pick<Config, 'delivery' | 'github'>,
): Promise<Remote> {
  const remotes = await listRemotes(root);
  // A clone of a fork has the fork as origin, and by custom the original as upstream.
  const names =
    modeOf({ delivery }).guest && github.remote === 'origin' ? ['upstream', 'origin'] : [github.remote];
  const [remote] = names.flatMap((name) => remotes.filter((each) => each.name === name));
  if (remote) return remote;
  throw badInput(
    `${delivery} delivery needs the remote ${github.remote}, and there is none.\nAdd it, or name another as github.remote in panefleet.json.`,
  );
}

/** `OWNER/REPO` from that, or from any URL of a repository. */
export function repositoryIn(text: string): string | null {
  return /(?:^|[/:])([\w.-]+\/[\w.-]+?)(?:\.git)?\/?$/.exec(text.trim())?.[1] ?? null;
}
