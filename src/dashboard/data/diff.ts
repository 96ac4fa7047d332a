import { cautionsOf } from '../../core/evidence.ts';
import { failed } from '../../core/problem.ts';
import { oneLine } from '../../core/text.ts';
import type { RunView, UnitDetail } from '../../core/view/types.ts';
import { branchHead, findCommit } from '../../git/branches.ts';
import { diffBetween } from '../../git/diff.ts';
import { type Diff, readPatch } from '../model/diff.ts';

/** A unit's pinned head or, while it has a builder's work past that, its branch. */
export async function diffOf(
  root: string,
  unit: UnitDetail,
  run: RunView,
  kind: Diff['against']['kind'],
): Promise<Diff> {
  const pinned = unit.state === 'building' || unit.state === 'stopped' ? null : unit.headSha;
  const sha = pinned ?? (await branchHead(root, unit.branch));
  if (!sha) throw failed(`${unit.id} has no commits to show: it is ${unit.state}.`);
  const evidence = sha === unit.headSha ? unit.evidence : null;
  const cautions = [
    ...(evidence?.checks === 0 ? ['This work is unchecked: no check has run on it.'] : []),
    ...cautionsOf(evidence).flatMap(([heading, lines]) => [
      `${heading}:`,
      ...lines.map((line) => `  ${oneLine(line)}`),
    ]),
  ];
  if (kind === 'reviewed') {
    const name = unit.lastReviewedSha;
    if (!name) throw failed(`No earlier head of ${unit.id} was reviewed.`);
    const patch = await diffBetween(root, { from: name, to: sha });
    return { sha, head: unit.headSha, against: { kind, name }, ...readPatch(patch, cautions) };
  }
  // Once it is merged, BASE has all of its work. It is shown against BASE as that stood just before.
  const before = unit.mergeCommit && ((await findCommit(root, `${unit.mergeCommit}^`)) ?? unit.startSha);
  const patch = await diffBetween(root, { from: before ?? run.baseSha, to: sha, mergeBase: true });
  return { sha, head: unit.headSha, against: { kind, name: run.base }, ...readPatch(patch, cautions) };
}
