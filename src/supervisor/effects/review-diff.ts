import type { Change } from '../../core/prompts/reviewer.ts';
import { diffBetween, exists, sinceHead } from '../../git/diff.ts';
import { type Judging, judgingChanges } from '../../git/judges.ts';
import { askGit } from '../../git/run.ts';
import { changesBetween } from '../../git/trees.ts';
import type { Context } from '../context.ts';

/** Enough for most changes, and little enough to leave the reviewer's context free. */
export const MOST_DIFF_BYTES = 80_000;
const MOST_JUDGES = 100;
const LEAST_SHARE_BYTES = 600;

const LOCKFILES = ['*.lock', '*.lockb', '*-lock.json', '*-lock.yaml', '*npm-shrinkwrap.json', '*go.sum'];

/**
 * All that a merge would bring, which for a unit carried over from another BASE is more than its own work. What judges
 * the work comes first and has room of its own, and lockfiles come last, so that no bulk can push either out.
 */
export async function changeForReview(
  { paths: { root }, settings }: Context,
  base: string,
  to: string,
  reviewed: string | null = null,
): Promise<Change> {
  const repair = reviewed && (await sinceHead(root, { base, earlier: reviewed, head: to }));
  // A git too old to tell the repair from what BASE brought shows all of the work again.
  const since = reviewed && repair && !repair.paths ? { sha: reviewed, base, from: repair.from } : undefined;
  const attributesOf = (await askGit(root, ['merge-base', '--', base, to])) ?? base;
  const from = since?.from ?? attributesOf;
  const changes = await changesBetween(root, from, to);
  const judging = (await judgingChanges(root, attributesOf, changes, settings.config())).filter(
    ({ judge, change }) => judge !== 'test' || exists(change.before),
  );
  const shown = judging.sort((a, b) => rank(a) - rank(b)).slice(0, MOST_JUDGES);
  const share = Math.max(LEAST_SHARE_BYTES, Math.floor(MOST_DIFF_BYTES / shown.length));
  const patches: string[] = [];
  const whole: string[] = [];
  for (const { change } of shown) {
    const { text, cut } = await diffBetween(root, {
      from,
      to,
      attributesOf,
      paths: [`:(literal)${change.path}`],
      maxBytes: share,
    });
    patches.push(
      cut ? `${text}[cut short; for all of it: git diff ${from} ${to} -- ${change.path}]\n` : text,
    );
    whole.push(`:(exclude,literal)${change.path}`);
  }

  const hasLockfiles = changes.some(({ path }) => LOCKFILES.some((glob) => path.endsWith(glob.slice(1))));
  const others = [...whole, ...(hasLockfiles ? LOCKFILES.map((glob) => `:(exclude)${glob}`) : [])];
  const rest = await diffBetween(root, { from, to, attributesOf, paths: others, maxBytes: MOST_DIFF_BYTES });
  const room = MOST_DIFF_BYTES - Buffer.byteLength(rest.text);
  const locks =
    hasLockfiles && !rest.cut
      ? await diffBetween(root, { from, to, attributesOf, paths: LOCKFILES, maxBytes: room + 1 })
      : null;
  const more = judging.length - shown.length;
  return {
    from,
    since,
    judges: [...shown.map(describe), ...(more > 0 ? [`and ${more} more`] : [])],
    judgesDiff: patches.join(''),
    diff: rest.text + (locks?.text ?? ''),
    cut: rest.cut || Boolean(locks?.cut),
  };
}

/** What was there comes before what is new, and tests last, since there may be any number of them. */
const rank = ({ judge, change }: Judging): number =>
  !exists(change.before) ? 3 : { runner: 0, other: 1, test: 2 }[judge];

const describe = ({ change }: Judging): string =>
  `${change.path}${!exists(change) ? ' (deleted or renamed)' : exists(change.before) ? '' : ' (added)'}`;
