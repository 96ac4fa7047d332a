import { modeOf } from '../../core/delivery/modes.ts';
import { pullTemplate } from '../../git/pull-template.ts';
import { countAgain } from './count.ts';
import { countAndImport } from './importing.ts';
import { findUpstream, followBase } from './places.ts';
import type { Visit } from './visit.ts';

/** One loop: both denominators, any new issues that are watched for, and BASE where that is on the remote. */
export async function loop(visit: Visit, closes: number | null): Promise<void> {
  const { run } = visit.store;
  const upstream = modeOf(run).opensPulls ? await findUpstream(visit) : null;
  if (upstream) {
    const template = (await pullTemplate(visit.paths.root, run.baseSha)) ?? undefined;
    visit.tell({ type: 'github/upstream-found', repository: upstream.repository.name, template });
  }
  const { tracker, watched } = run.github;
  await (tracker && watched ? countAndImport(visit, tracker, closes) : countAgain(visit, closes));
  if (upstream) await followBase(visit, upstream);
}
