import { refused } from '../../core/problem.ts';
import { oneLine } from '../../core/text.ts';
import { readOptions } from './options.ts';
import { branchByLayout } from './places.ts';
import { isKnown, type Shell, type Worker } from './shell.ts';

/** Branches that are never a unit's own, whatever the unit. */
const SHARED = /^(?:main|master|trunk|develop|production|release\/.+|(?:.+[/-])?integration)$/;
const MOVES_HEAD = ['commit', 'merge', 'pull', 'rebase', 'cherry-pick', 'revert', 'am'];

export function checkPush(args: string[], shell: Shell): void {
  const { operands, has } = readOptions(args, '-o --push-option --repo --receive-pack');
  const refspecs = operands.slice(1);
  if (has('-n --dry-run')) return;
  if (has('-f --force --force-with-lease --mirror') || refspecs.some((refspec) => refspec.startsWith('+'))) {
    throw refused('A force-push destroys work. Add a new commit on top and push without force.');
  }
  if (has('--all --branches --prune') || refspecs.includes(':'))
    refuseOther('push to', 'other branches', shell.worker);
  for (const refspec of refspecs.length > 0 ? refspecs : ['HEAD']) {
    const target = refspec.slice(refspec.lastIndexOf(':') + 1);
    checkOwn('push to', target === 'HEAD' || target === '@' ? shell.line.switchedTo : target, shell.worker);
  }
}

/** Refuses to move or delete a branch that is not the unit's. Making a new one harms nothing. */
export function checkBranchMoves(verb: string, args: string[], shell: Shell): void {
  const { line, worker } = shell;
  for (const name of movedBy(verb, args)) checkOwn('move or delete', name, worker);
  if (MOVES_HEAD.includes(verb) || (verb === 'reset' && !args.includes('--')))
    checkOwn('move', line.switchedTo, worker);
  if (verb !== 'checkout' && verb !== 'switch') return;
  const { operands, has } = readOptions(args);
  if (operands.length !== 1 || args.includes('--')) return;
  // The word may as well be a file or a commit, so only a name that is plainly another branch counts.
  const [name = ''] = operands;
  const isOther = SHARED.test(name) || (name.startsWith('panefleet/') && name !== worker.branch);
  if (name !== '.') line.switchedTo = isOther && !has('-d --detach -b -c') ? name : null;
}

function movedBy(verb: string, args: string[]): string[] {
  const { operands, has, values } = readOptions(
    args,
    verb === 'branch' ? '-u' : '-B -C --force-create -m --onto -s -X -x --exec',
  );
  switch (verb) {
    case 'branch':
      if (has('-r --remotes')) return [];
      if (has('-d -D --delete -m -M --move')) return operands;
      if (has('-C')) return operands.slice(-1);
      return has('-f --force') ? operands.slice(0, 1) : [];
    case 'checkout':
    case 'switch':
    case 'worktree':
      return values('-B -C --force-create');
    case 'update-ref':
      return operands.slice(0, 1).filter((ref) => ref !== 'HEAD');
    case 'rebase':
      return operands.slice(1, 2).filter((ref) => ref !== 'HEAD');
    case 'fetch':
    case 'pull':
      // Fetching a pull request into a new local branch is routine.
      return operands
        .slice(1)
        .flatMap((refspec) => refspec.split(':').slice(1))
        .filter((name) => SHARED.test(shortName(name)) || shortName(name).startsWith('panefleet/'));
    default:
      return [];
  }
}

const shortName = (ref: string): string => ref.replace(/^(?:refs\/)?heads\//, '');

function checkOwn(action: string, ref: string | null, worker: Worker): void {
  const name = shortName(ref ?? '');
  if (name === '' || !isKnown(name) || name.startsWith('refs/') || name === worker.branch) return;
  const likely = branchByLayout(worker.checkout);
  const isAnotherUnits = likely !== null && name.startsWith('panefleet/') && name !== likely;
  if (worker.branch !== null || SHARED.test(name) || isAnotherUnits)
    refuseOther(action, oneLine(name, 200), worker);
}

function refuseOther(action: string, name: string, { branch }: Worker): never {
  throw refused(
    `This would ${action} ${name}, and only your unit's branch is yours to change. ` +
      `Commit on ${branch ?? 'that branch'} and report with "$PANEFLEET"; the work is merged after review.`,
  );
}
