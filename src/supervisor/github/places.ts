import { modeOf } from '../../core/delivery/modes.ts';
import { messageOf } from '../../core/problem.ts';
import { fetchRef, listRemotes, type Remote } from '../../git/remotes.ts';
import { Fault, unlessMissing } from '../../github/fault.ts';
import { type Repository, readRepository } from '../../github/repository.ts';
import { repositoryIn, upstreamRemote } from './remotes.ts';
import type { Visit } from './visit.ts';

/** A git remote, and the repository on GitHub that it is. */
type Place = { remote: string; repository: Repository };

export async function findUpstream(visit: Visit): Promise<Place> {
  const { delivery, policy, github } = visit.store.run;
  const remote = await upstreamRemote(visit.paths.root, { delivery, github: policy.github }).catch(
    (error) => {
      throw new Fault('setup', messageOf(error));
    },
  );
  // A remote may be a mirror or an alias whose URL does not name the repository.
  const repository =
    (await repositoryOf(visit, remote)) ??
    (github.tracker && (await readRepository(visit.github, github.tracker)));
  if (!repository) {
    const mend = 'Check its URL, and that the token may see it.';
    throw new Fault('setup', `The remote ${remote.name} is no repository on ${visit.api}. ${mend}`);
  }
  if (modeOf({ delivery }).guest && repository.parent && repository.parent === github.tracker) {
    const mend = `Add ${repository.parent} as the remote upstream.`;
    throw new Fault(
      'setup',
      `The remote ${remote.name} is a fork, and pull requests go to its parent. ${mend}`,
    );
  }
  return { remote: remote.name, repository };
}

/** Where branches are pushed: under `contribute`, never to the repository itself. */
export async function findPushPlace(visit: Visit, upstream: Place): Promise<Place> {
  const { delivery, policy } = visit.store.run;
  if (!modeOf({ delivery }).guest) return upstream;
  const { fork } = policy.github;
  const { name } = upstream.repository;
  for (const remote of await listRemotes(visit.paths.root)) {
    if (remote.name === upstream.remote || (fork && remote.name !== fork)) continue;
    const repository = await repositoryOf(visit, remote);
    if (repository && (fork || (repository.parent === name && repository.canPush))) {
      return { remote: remote.name, repository };
    }
  }
  const lack = fork ? `The remote ${fork} (github.fork) is missing` : `No remote is your fork of ${name}`;
  throw new Fault('setup', `${lack}. Fork it on GitHub, then: git remote add ${fork ?? 'fork'} URL`);
}

/** Fetches BASE, which new units are cut from. */
export async function followBase(visit: Visit, place: Place): Promise<string> {
  const sha = await fetchBase(visit, place);
  visit.tell({ type: 'github/base-seen', sha });
  return sha;
}

export async function fetchBase(visit: Visit, { remote }: Place): Promise<string> {
  const { base } = visit.store.run;
  const sha = await fetchRef(visit.paths.root, remote, base, visit.remote);
  if (!sha)
    throw new Fault('setup', `BASE is gone: ${remote} has no branch ${base}. Restore it, or: panefleet init`);
  return sha;
}

async function repositoryOf({ github }: Visit, { url }: Remote): Promise<Repository | null> {
  const name = repositoryIn(url);
  return name ? readRepository(github, name).catch(unlessMissing) : null;
}
