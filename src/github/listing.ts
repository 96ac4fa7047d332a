import type { PaginatingEndpoints } from '@octokit/plugin-paginate-rest';
import type { Github } from './client.ts';
import { Fault } from './fault.ts';
import { PER_PAGE } from './transport.ts';

const MOST_PASSES = 5;

type Route = keyof PaginatingEndpoints;
type Page<R extends Route> = PaginatingEndpoints[R]['response']['data'];
type Item<R extends Route> = Page<R> extends (infer Each)[] ? Each : never;

export type Listing<Each> = { items: Each[]; pages: number };

/**
 * Every item of a paged list, or a Fault; never a part. An item that leaves the list while we read moves
 * another onto a page that was read already, so several pages are read again until nothing new shows.
 */
export async function listAll<R extends Route>(
  { rest }: Github,
  route: R,
  parameters: PaginatingEndpoints[R]['parameters'],
): Promise<Listing<Item<R>>> {
  const seen = new Map<number, Item<R>>();
  for (let pass = 1; pass <= MOST_PASSES; pass++) {
    const before = seen.size;
    let pages = 0;
    for await (const { data } of rest.paginate.iterator<{ id: number }>(route as string, {
      ...parameters,
      per_page: PER_PAGE,
    })) {
      if (!Array.isArray(data)) throw new Fault('unavailable', `GitHub answered ${route} with no list.`);
      for (const item of data) seen.set(item.id, item as Item<R>);
      pages++;
    }
    if ((pages === 1 && pass === 1) || seen.size === before) return { items: [...seen.values()], pages };
  }
  throw new Fault('unavailable', `The pages of ${route} kept changing while they were read. Try again.`);
}
