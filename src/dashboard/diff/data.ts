import { cautionsOf } from '../../core/evidence.ts';
import { failed } from '../../core/problem.ts';
import { oneLine } from '../../core/text.ts';
import { awaits } from '../../core/unit/states.ts';
import type { RunView, UnitDetail } from '../../core/view/types.ts';
import { branchHead, findCommit } from '../../git/branches.ts';
import type { ChangedFile } from '../../git/change.ts';
import { someOf } from '../../git/naming.ts';
import type { FleetPaths } from '../../storage/paths.ts';
import { catchUp, readWhereItIs } from './on-host.ts';
import { readPatch } from './patch.ts';
import type { Diff, DiffFile } from './state.ts';
import { commentStore } from './store.ts';

/** `sinceReview` starts from the last head that was reviewed, and `uncommitted` goes on to the files of the worktree. */
export type Wanted = { sinceReview: boolean; uncommitted: boolean };

const ALL_LINES = 1_000_000;

export const diffData = (fleet: FleetPaths) => ({
  comments: (run: string, unit: string) => commentStore(fleet.run(run), unit),
  read: (unit: UnitDetail, run: RunView, wanted: Wanted) => diffOf(fleet, unit, run, wanted),

  /** One file of a diff by itself, open. */
  async file({ request }: Diff, file: DiffFile, whole: boolean): Promise<DiffFile> {
    const change = await readWhereItIs(fleet, {
      ...request,
      only: {
        file: { path: file.path, renamedFrom: file.renamedFrom },
        context: whole ? ALL_LINES : undefined,
      },
    });
    const found = change.files.find(({ path }) => path === file.path);
    if (!found) throw failed(`${oneLine(file.path)} is no longer changed. v loads the diff again.`);
    return { ...fileOf(found), folded: false, whole };
  },
});

/** Its builder has not said that it is done, so its branch and its worktree may be past any head that it has. */
export const isUnfinished = (unit: UnitDetail): boolean =>
  awaits(unit, 'worker') || unit.state === 'stopped' || unit.headSha === null;

async function diffOf(fleet: FleetPaths, unit: UnitDetail, run: RunView, wanted: Wanted): Promise<Diff> {
  const isThere = Boolean(unit.host && unit.worktree);
  const unseen = isThere && (wanted.uncommitted || isUnfinished(unit)) ? await catchUp(fleet, unit.id) : null;
  const sha = isUnfinished(unit) ? await branchHead(fleet.root, unit.branch) : unit.headSha;
  if (!sha) throw failed(`${unit.id} has no work to show yet.`);
  const since = wanted.sinceReview ? unit.lastReviewedSha : null;
  if (wanted.sinceReview && !since) throw failed(`No earlier head of ${unit.id} was reviewed.`);
  // Once it is merged, BASE has all of its work. It is shown against BASE as that stood just before.
  const before =
    unit.mergeCommit && ((await findCommit(fleet.root, `${unit.mergeCommit}^`)) ?? unit.startSha);
  const request = {
    base: before ?? run.baseSha,
    head: sha,
    since,
    checkout: wanted.uncommitted && !unseen ? unit.worktree : null,
    onHost: isThere ? unit.id : undefined,
  };
  const { files, fileCount, uncommitted, leftOut } = await readWhereItIs(fleet, request);

  const evidence = sha === unit.headSha ? unit.evidence : null;
  const cautions = [
    ...(unseen ? [`This is only what was fetched: ${oneLine(unseen)}`] : []),
    ...(evidence?.checks === 0 ? ['This work is unchecked: no check has run on it.'] : []),
    ...cautionsOf(evidence).flatMap(([heading, lines]) => [
      `${heading}:`,
      ...lines.map((line) => `  ${oneLine(line)}`),
    ]),
    ...(leftOut.length > 0 ? [`Uncommitted, and too large, too many or unreadable: ${someOf(leftOut)}`] : []),
  ];
  return {
    sha,
    uncommitted,
    head: unit.headSha,
    base: run.base,
    // A file that is opened later must not bring uncommitted lines into a diff that has none.
    request: uncommitted ? request : { ...request, checkout: null },
    cautions,
    files: files.map(fileOf).sort(inReadingOrder),
    unlisted: fileCount - files.length,
  };
}

function fileOf({ patch, ...file }: ChangedFile): DiffFile {
  const hasLines = Boolean(file.added || file.removed);
  const lines = patch === null ? (hasLines ? null : []) : readPatch(patch);
  const generated = file.generated && hasLines;
  return { ...file, generated, lines, folded: generated || lines === null, whole: false };
}

export const folderOf = (path: string): string => path.slice(0, path.lastIndexOf('/') + 1);

/** Generated files last, and the files of a folder together. */
function inReadingOrder(a: DiffFile, b: DiffFile): number {
  const [first, second] = [folderOf(a.path), folderOf(b.path)];
  return Number(a.generated) - Number(b.generated) || Number(first > second) - Number(first < second);
}
