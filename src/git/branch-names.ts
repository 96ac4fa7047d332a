import { git } from './run.ts';

export async function branchNames(cwd: string): Promise<string[]> {
  return (await git(cwd, ['for-each-ref', '--format=%(refname:strip=2)', 'refs/heads/'])).split('\n');
}
