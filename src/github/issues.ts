import { at, type Github } from './client.ts';
import { isFault } from './fault.ts';
import { type Listing, listAll } from './listing.ts';
import { type Author, authorOf } from './repository.ts';

export type Issue = {
  number: number;
  title: string;
  body: string;
  url: string;
  labels: string[];
  author: Author;
  /** How many comments it has. */
  comments: number;
};

export async function listOpenIssues(github: Github, repository: string): Promise<Listing<Issue>> {
  const { items, pages } = await listAll(github, 'GET /repos/{owner}/{repo}/issues', {
    ...at(repository),
    state: 'open',
    // Oldest first: a new issue then changes the last page alone, and the others stay 304.
    direction: 'asc',
  });
  const issues = items
    .filter((item) => !item.pull_request)
    .map((item) => ({
      number: item.number,
      title: item.title,
      body: item.body ?? '',
      url: item.html_url,
      labels: item.labels.map((label) => (typeof label === 'string' ? label : (label.name ?? ''))),
      author: authorOf(item),
      comments: item.comments,
    }));
  return { items: issues.sort((a, b) => a.number - b.number), pages };
}

/** Who last set each of an issue's labels, by its name in lower case. A template's labels count as the author's. */
export async function labelSetters(
  github: Github,
  repository: string,
  number: number,
): Promise<Map<string, Author>> {
  const { items } = await listAll(github, 'GET /repos/{owner}/{repo}/issues/{issue_number}/events', {
    ...at(repository),
    issue_number: number,
  });
  const owner = at(repository).owner.toLowerCase();
  const settings = items
    .toSorted((a, b) => a.id - b.id)
    .flatMap((item): [string, Author][] => {
      if (item.event !== 'labeled' || !('label' in item)) return [];
      const author_association = item.actor?.login.toLowerCase() === owner ? 'OWNER' : 'NONE';
      return [[item.label.name.toLowerCase(), authorOf({ user: item.actor, author_association })]];
    });
  return new Map(settings);
}

/** How an issue ended, in words; `null` while it is open. */
export async function issueEnd({ rest }: Github, repository: string, number: number): Promise<string | null> {
  try {
    const route = 'GET /repos/{owner}/{repo}/issues/{issue_number}';
    const { data } = await rest.request(route, { ...at(repository), issue_number: number });
    const stayed = data.repository_url.toLowerCase().endsWith(`/${repository.toLowerCase()}`);
    if (!stayed) return `moved to ${data.html_url}`;
    if (data.state === 'open') return null;
    const reason = data.state_reason ? ` as ${data.state_reason.replace('_', ' ')}` : '';
    return `closed${reason}${data.closed_by ? ` by ${data.closed_by.login}` : ''}`;
  } catch (error) {
    if (isFault(error, 'missing')) return 'deleted or moved out of sight';
    throw error;
  }
}
