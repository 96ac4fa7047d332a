import { join } from 'node:path';
import { isSame } from '../../core/config-change.ts';
import { refused } from '../../core/problem.ts';
import { textOf } from '../../files/if-there.ts';
import { storeFile } from '../../storage/files.ts';
import type { Base } from '../context.ts';
import { keptOn } from './shared.ts';

/** What a host's name leads to. Two that share a mark are one, by whichever `way` its entry reaches them. */
type Whereabouts = { marks: string[]; way: string | string[] | null };

/** A pool needs no more, since its book says which cluster has each job. */
export const IN_NOMAD: Whereabouts = { marks: ['nomad'], way: null };

const ELSEWHERE = 'it now leads to another machine than the one that has its panes';

/**
 * Records what is to hold a host's panes, before any starts there. Throws while something else holds some, since this
 * would call them gone. A host that was reinstalled looks the same and cannot be put back, so what was given up
 * is waited for only where the entry was changed.
 */
export function settleAt({ paths, store }: Base, host: string, now: Whereabouts): void {
  const file = join(paths.state, '.whereabouts', `${host}.json`);
  const last: Whereabouts | null = JSON.parse(textOf(file) || 'null');
  if (last && !last.marks.some((mark) => now.marks.includes(mark))) {
    const kept = keptOn(store.run, host);
    if (kept.length > 0 && !isSame(last.way, now.way))
      throw refused(`${ELSEWHERE}. Put its entry back, and give the new one a name of its own`);
    if ([...store.run.live.values()].some((attempt) => attempt.host === host))
      throw refused(
        `${ELSEWHERE}. Put your ssh config back or, if it was reinstalled: panefleet give-up --host ${host}`,
      );
    for (const { key } of kept) {
      const text = `${key} was given up on an earlier machine named ${host}. If that still exists, its pane and its work are left there`;
      store.insist({ type: 'noted', unit: null, text });
    }
  }
  if (!isSame(last, now)) storeFile(file, JSON.stringify(now));
}
