import { hasChecks } from '../../core/github/merge-line.ts';
import { messageOf } from '../../core/problem.ts';
import type { Unit } from '../../core/state.ts';
import { isAncestor } from '../../git/branches.ts';
import { makeMerge } from '../../git/merge.ts';
import { judge } from '../effects/checks.ts';
import { findUpstream, followBase } from './places.ts';
import type { Visit } from './visit.ts';

/** Runs the checks on what merging `sha` would make of BASE, and reports. Returns whether there was a need to. */
export async function checkMergedResult(visit: Visit, unit: Unit, sha: string): Promise<boolean> {
  if (!hasChecks(visit.store.run, unit)) return false;
  const onto = await followBase(visit, await findUpstream(visit));
  // The result is then the very tree that was verified.
  if (await isAncestor(visit.paths.root, onto, sha)) return false;
  const found = await judgeMerge(visit, unit, sha, onto).catch((error) => ({
    result: { kind: 'inconclusive', why: messageOf(error) } as const,
    logs: [],
  }));
  visit.tell({ type: 'github/merge-checked', unit: unit.id, sha, onto, ...found });
  return true;
}

async function judgeMerge(visit: Visit, unit: Unit, sha: string, onto: string) {
  const { paths, signal } = visit;
  const merge = await makeMerge(paths, { baseSha: onto, sha, message: `Merge ${unit.id}`, signal });
  if (merge.kind === 'conflict') {
    const findings = [`it conflicts in ${merge.files.slice(0, 20).join(', ')}`];
    return { result: { kind: 'failed' as const, findings }, logs: [] };
  }
  const result = merge.kind === 'merged' ? merge.commit : onto;
  return judge(visit, { sha: result, unit, name: `${unit.id}+merge` }, onto, signal);
}
