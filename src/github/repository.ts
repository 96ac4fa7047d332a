import { at, type Github } from './client.ts';
import { isFault } from './fault.ts';

export type MergeMethod = 'merge' | 'squash' | 'rebase';

export type Repository = {
  /** As GitHub spells it today, after any rename. */
  name: string;
  defaultBranch: string;
  canPush: boolean;
  /** The repository that it is a fork of. */
  parent: string | null;
  methods: MergeMethod[];
};

export type Author = { login: string; bot: boolean; association: string };

export async function readRepository({ rest }: Github, repository: string): Promise<Repository> {
  const { data } = await rest.request('GET /repos/{owner}/{repo}', at(repository));
  const allowed = {
    merge: data.allow_merge_commit,
    squash: data.allow_squash_merge,
    rebase: data.allow_rebase_merge,
  };
  return {
    name: data.full_name,
    defaultBranch: data.default_branch,
    canPush: data.permissions?.push ?? false,
    parent: data.parent?.full_name ?? null,
    // A token that may not read these settings sees none of them.
    methods: (['merge', 'squash', 'rebase'] as const).filter((method) => allowed[method] !== false),
  };
}

/**
 * Whether someone is known to have write access. MEMBER and COLLABORATOR do not say so, and GitHub tells
 * only those who may push themselves; to anyone else only the owner is known.
 */
export async function canWrite({ rest }: Github, repository: string, author: Author): Promise<boolean> {
  if (author.association === 'OWNER') return true;
  try {
    const route = 'GET /repos/{owner}/{repo}/collaborators/{username}/permission';
    const { data } = await rest.request(route, { ...at(repository), username: author.login });
    return data.permission === 'admin' || data.permission === 'write';
  } catch (error) {
    if (isFault(error, 'refused', 'missing')) return false;
    throw error;
  }
}

type Authored = { user: { login: string; type: string } | null; author_association?: string };

export const authorOf = ({ user, author_association }: Authored): Author => ({
  // GitHub's own name for a deleted account.
  login: user?.login ?? 'ghost',
  bot: user?.type === 'Bot',
  association: author_association ?? 'NONE',
});
