import type { Github } from '../../github/client.ts';
import { type Comment, listComments } from '../../github/comments.ts';
import { type Issue, labelSetters } from '../../github/issues.ts';
import { type Author, canWrite } from '../../github/repository.ts';

/** What people with write access have to do with issues. Each person is asked after once. */
export function writersOf(github: Github, repository: string) {
  const known = new Map<string, boolean>();
  async function isWriter(person: Author | undefined): Promise<boolean> {
    if (!person) return false;
    if (!known.has(person.login)) known.set(person.login, await canWrite(github, repository, person));
    return known.get(person.login) === true;
  }

  return {
    /** Whether they have spoken for it, by writing it or by setting each chosen label. */
    async vouchFor({ number, author }: Issue, labels: string[]): Promise<boolean> {
      if (await isWriter(author)) return true;
      if (labels.length === 0) return false;
      const setters = await labelSetters(github, repository, number);
      for (const label of labels) if (!(await isWriter(setters.get(label.toLowerCase())))) return false;
      return true;
    },
    /** A bot's are left out whatever its access, since many repeat what anyone tells them. */
    async commentsOn({ number, comments }: Pick<Issue, 'number' | 'comments'>): Promise<Comment[]> {
      const theirs: Comment[] = [];
      for (const comment of comments > 0 ? await listComments(github, repository, number) : []) {
        const { key, author, body } = comment;
        if (!key && !author.bot && body.trim() && (await isWriter(author))) theirs.push(comment);
      }
      return theirs;
    },
  };
}
