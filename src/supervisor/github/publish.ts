import type { UnitInput } from '../../core/delivery/inputs.ts';
import { wordedAs, wordsOf } from '../../core/github/description.ts';
import { awaitsOurReview } from '../../core/github/drafts.ts';
import { pullPost } from '../../core/github/standing.ts';
import { branchOf } from '../../core/lookup.ts';
import { failed } from '../../core/problem.ts';
import type { Unit } from '../../core/state.ts';
import { shortSha } from '../../core/text.ts';
import { isAncestor } from '../../git/branches.ts';
import { fetchRef, pushCommit, remoteHead } from '../../git/remotes.ts';
import { isFault } from '../../github/fault.ts';
import { openPullOnce } from '../../github/pulls.ts';
import { fastForwardUnit } from '../hosts/worktrees.ts';
import { countAgain } from './count.ts';
import { findPushPlace, findUpstream } from './places.ts';
import type { Visit } from './visit.ts';

/** Pushes the verified SHA, confirms it on the remote, and sees that it has its one pull request. */
export async function publish(visit: Visit, unit: Unit, sha: string): Promise<void> {
  const { paths, store, github } = visit;
  const upstream = await findUpstream(visit);
  const place = await findPushPlace(visit, upstream);
  const { remote } = place;
  const branch = branchOf(unit);
  const refuse = (why: string) =>
    visit.tell({ type: 'github/refused', unit: unit.id, sha, why: github.withoutToken(why) });
  // A rival that came since the last loop freezes this pull request, which calls this effect off.
  if (!unit.github.pull) await countAgain(visit, null);

  const push = await pushCommit(paths.root, { remote, sha, branch }, visit.remote);
  if (push.kind === 'refused')
    return refuse(`${remote} refused the push of ${shortSha(sha)}: ${push.message}`);
  if (push.kind === 'remote-moved') return takeRemoteHead(visit, unit, remote, sha);
  if ((await remoteHead(paths.root, remote, branch, visit.remote)) !== sha) {
    throw failed(`${remote} took the push of ${shortSha(sha)}, and does not show it on ${branch}.`);
  }

  const record = (pull: UnitInput<'github/published'>['pull']) =>
    store.feed({ type: 'github/published', unit: unit.id, sha, pull });
  if (unit.github.pull) return record(unit.github.pull);
  const words = wordsOf(pullPost(unit)?.text ?? '');
  const repository = upstream.repository.name;
  const pull = { from: place.repository.name, branch, base: store.run.base, ...words };
  try {
    const wanted = awaitsOurReview(unit);
    const { number, url, draft } = await openPullOnce(github, repository, sha, { ...pull, draft: wanted });
    record({ repository, number, url, worded: wordedAs(words), draft: draft || wanted });
  } catch (error) {
    // One that exists but was not listed yet is found on the next try.
    if (!isFault(error, 'refused', 'missing') || error.message.includes('already exists')) throw error;
    refuse(error.message);
  }
}

/** A head that builds on ours becomes the unit's, and is verified like any other. Nothing is ever forced. */
async function takeRemoteHead(visit: Visit, unit: Unit, remote: string, sha: string): Promise<void> {
  const { paths, store } = visit;
  const branch = branchOf(unit);
  const head = await fetchRef(paths.root, remote, branch, visit.remote);
  if (!head) return;
  visit.tell({ type: 'github/remote-moved', unit: unit.id, head });
  if (!unit.github.pull) {
    // Another clone's run may have the same names, and its work is not ours to take over.
    const why = `${remote} already has a branch ${branch}, at ${shortSha(head)}. Rename or delete it there, then unpark`;
    return visit.tell({ type: 'github/refused', unit: unit.id, sha, why });
  }
  if ((await isAncestor(paths.root, sha, head)) && (await fastForwardUnit(visit, unit, head))) {
    return store.feed({ type: 'branch-moved', unit: unit.id, pinned: sha, head });
  }
  visit.tell({ type: 'github/diverged', unit: unit.id, sha, head });
}
