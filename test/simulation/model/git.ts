/** One unit's part of a tree. A later commit of the same unit replaces it. */
export type Change = {
  revision: number;
  /** It fails the checks. */
  red?: boolean;
  /** It takes a test of BASE away. */
  dropsTest?: boolean;
  /** It is to a protected file. */
  isProtected?: boolean;
  /** Someone else is its author. */
  foreign?: boolean;
  /** Two changes to one file conflict, unless one was made with the other in sight. */
  file?: number;
  /** Two changes that clash pass the checks alone and fail them together. */
  clashes?: boolean;
};

type Commit = { bit: bigint; history: bigint; tree: Map<string, Change> };

export type Git = ReturnType<typeof newGit>;

/** A commit graph with just enough content to pass checks, fail them and conflict. */
export function newGit() {
  const commits = new Map<string, Commit>();
  const at = (sha: string) => commits.get(sha) as Commit;
  const contains = (head: string, sha: string): boolean => (at(head).history & at(sha).bit) !== 0n;

  function commit(parents: string[], owner?: string, change?: Omit<Change, 'revision'>): string {
    const revision = commits.size;
    const bit = 1n << BigInt(revision);
    const tree = new Map<string, Change>();
    let history = bit;
    for (const parent of parents) {
      history |= at(parent).history;
      for (const [name, theirs] of at(parent).tree)
        if (theirs.revision > (tree.get(name)?.revision ?? -1)) tree.set(name, theirs);
    }
    if (owner) tree.set(owner, { ...change, revision });
    const sha = String(revision).padStart(7, '0').padEnd(40, 'f');
    commits.set(sha, { bit, history, tree });
    return sha;
  }

  /** The changes in `head` that `base` does not have. */
  const changes = (head: string, base: string): Change[] =>
    [...at(head).tree]
      .filter(([name, { revision }]) => revision > (at(base).tree.get(name)?.revision ?? -1))
      .map(([, change]) => change);

  function isGreen(sha: string): boolean {
    const all = [...at(sha).tree.values()];
    return !all.some(({ red }) => red) && all.filter(({ clashes }) => clashes).length < 2;
  }

  const root = commit([]);
  return {
    root,
    branches: new Map([['main', root]]),
    /** By branch. */
    worktrees: new Map<string, { dirty: boolean }>(),
    commit,
    contains,
    changes,
    isGreen,
    treeOf: (sha: string): string =>
      [...at(sha).tree.values()]
        .map(({ revision }) => revision)
        .sort()
        .join(),
    /** Commits over all that is wrong in a tree, whoever put it there. */
    mend: (sha: string): string =>
      [...at(sha).tree]
        .filter(([, { red, foreign, clashes }]) => red || foreign || clashes)
        .reduce((head, [owner]) => commit([head], owner), sha),
    conflict: (a: string, b: string): boolean =>
      changes(a, b).some(({ file }) => file && changes(b, a).some((theirs) => theirs.file === file)),
    /** Whether `commit` adds nothing but itself to the histories of `parents`. */
    joins: (commit: string, parents: string[]): boolean =>
      parents.reduce((history, sha) => history | at(sha).history, at(commit).bit) === at(commit).history,
  };
}
