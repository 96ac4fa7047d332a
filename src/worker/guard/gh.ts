import { refused } from '../../core/problem.ts';
import { readOptions } from './options.ts';

const FIELDS = '-f -F --field --raw-field --input';

/** Refuses the uses of the GitHub CLI that go round review. */
export function checkGh(args: string[]): void {
  const { operands, has, values } = readOptions(
    args,
    `-R --repo -X --method -H --header -b --body -t --title ${FIELDS}`,
  );
  const [noun, verb = ''] = operands;
  if (has('-h --help')) return;
  const method = values('-X --method')[0]?.toUpperCase() ?? (has(FIELDS) ? 'POST' : 'GET');
  const mergesByApi =
    verb === 'graphql'
      ? values(FIELDS).some((field) => /\b(?:mergePullRequest|enablePullRequestAutoMerge)\s*\(/.test(field))
      : method !== 'GET' && /\/(?:pulls\/[^/]+\/merge|merges|git\/refs\/heads\/.+)$/.test(verb);
  const decides = verb === 'merge' || (verb === 'review' && has('-a --approve'));
  if ((noun === 'pr' && decides) || (noun === 'api' && mergesByApi)) {
    throw refused(
      'Merging or approving on GitHub would go round review. Commit your work and report with "$PANEFLEET"; it is merged after review.',
    );
  }
}
