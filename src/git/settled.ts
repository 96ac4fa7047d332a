const MOST_ANSWERS = 64;

const isSha = (revision: string): boolean => /^[\da-f]{40,}$/.test(revision);

/**
 * For a question about the contents of commits. By their full SHAs its answer never changes, so the last few are kept:
 * a head is asked about for its clashes, its verification, its review and its merge.
 */
export function askedOnce<Revisions extends string[], Answer>(
  ask: (root: string, ...revisions: Revisions) => Promise<Answer>,
): typeof ask {
  const answers = new Map<string, Answer>();
  return async (root, ...revisions) => {
    const key = [root, ...revisions].join('\0');
    const answer = answers.get(key) ?? (await ask(root, ...revisions));
    answers.delete(key);
    if (revisions.every(isSha)) answers.set(key, answer);
    for (const oldest of answers.keys()) if (answers.size > MOST_ANSWERS) answers.delete(oldest);
    return answer;
  };
}
