import { refused } from '../../core/problem.ts';
import { readOptions } from './options.ts';

/** Advice against losing work in ways that no wall is in the way of: in the attempt's own checkout, or another clone. */
export function checkGit(args: string[]): void {
  const [verb = '', ...rest] = readOptions(args, '-C -c --git-dir --work-tree --namespace', true).operands;
  const { operands, has } = readOptions(rest, '-o --push-option --repo --receive-pack');
  if (verb === 'reset' && has('--hard')) {
    throw refused(
      '`git reset --hard` destroys work. Use `git restore FILE` to drop changes to a file, or `git revert` to undo a commit.',
    );
  }
  const isForced =
    has('-f --force --force-with-lease --mirror') || operands.some((word) => word.startsWith('+'));
  if (verb === 'push' && isForced && !has('-n --dry-run'))
    throw refused('A force-push destroys work. Add a new commit on top and push without force.');
}
