import type { DiffPage } from '../model/page.ts';
import type { State } from '../model/state.ts';

export function diffPage({ pages }: State): DiffPage | undefined {
  const page = pages.at(-1);
  return page?.name === 'diff' ? page : undefined;
}
