import { git } from './run.ts';

/** The messages of the commits that `head` has and none of `others` has. */
export async function messagesOf(
  root: string,
  head: string,
  others: string[],
): Promise<{ sha: string; text: string }[]> {
  const range = ['--end-of-options', head, ...others.map((sha) => `^${sha}`), '--'];
  const listed = await git(root, ['rev-list', '--encoding=UTF-8', '--format=%B%x00', ...range]);
  return [...listed.matchAll(/commit (\w+)\n([^\0]*)\0/g)].map(([, sha = '', text = '']) => ({ sha, text }));
}

/** The subjects of a checkout's own commits, oldest first. */
export async function subjectsSince(checkout: string, startSha: string): Promise<string[]> {
  const own = ['--first-parent', '--no-merges', '--reverse', '--end-of-options', `${startSha}..HEAD`, '--'];
  const listed = await git(checkout, ['rev-list', '--encoding=UTF-8', '--format=%x00%s', ...own]);
  return [...listed.matchAll(/\0(.+)/g)].map(([, subject = '']) => subject);
}
