import { counted } from '../../core/text.ts';
import type { Allocation, Shortage, Survey } from './survey.ts';
import { TASK, TASK_EXITS } from './task.ts';

/** With `fitsNowhere`, no node would take it even if all were empty of work. */
export type Standing =
  | { is: 'pending'; why: string; fitsNowhere: boolean }
  | { is: 'running'; allocation: Allocation }
  | { is: 'starting' | 'away' | 'gone'; why: string }
  | { is: 'absent' };

/** What Nomad's lists say of a job. Only its first allocation counts: one that replaces it has none of its work. */
export function standingOf({ jobs, allocations, blocked }: Survey, id: string, known?: string): Standing {
  const job = jobs.find(({ ID }) => ID === id);
  if (!job) return { is: 'absent' };
  if (job.Stop) return { is: 'gone', why: 'it was stopped in Nomad' };
  const [allocation] = allocations
    .filter(({ ID, JobID }) => JobID === id && ID === (known ?? ID))
    .sort((a, b) => a.CreateIndex - b.CreateIndex);
  if (allocation) return standingOn(allocation);
  if (known || job.Status === 'dead') return { is: 'gone', why: 'Nomad no longer has its allocation' };
  const shortage = blocked.find(({ JobID }) => JobID === id)?.FailedTGAllocs?.[TASK];
  if (!shortage) return { is: 'starting', why: 'Nomad has not placed it yet' };
  const fitsNowhere = shortage.NodesExhausted === 0 && !shortage.QuotaExhausted?.length;
  return { is: 'pending', why: whyUnplaced(shortage), fitsNowhere };
}

export const mayRun = ({ ClientStatus }: Allocation): boolean =>
  ClientStatus === 'pending' || ClientStatus === 'running';

function standingOn(allocation: Allocation): Standing {
  const { ClientStatus: status, NodeName: node, DesiredDescription, TaskStates } = allocation;
  const events = TaskStates?.[TASK]?.Events ?? [];
  if (status === 'running') return { is: 'running', allocation };
  if (status === 'pending')
    return {
      is: 'starting',
      why: [`it is starting on ${node}`, events.at(-1)?.DisplayMessage ?? []].flat().join(': '),
    };
  if (!['complete', 'failed', 'lost'].includes(status))
    return { is: 'away', why: `Nomad has lost touch with its node ${node}` };
  const last = events.findLast(({ Type }) => /Terminated|Fail/.test(Type));
  const cause = DesiredDescription || (last && (TASK_EXITS[last.ExitCode] ?? last.DisplayMessage));
  return { is: 'gone', why: [`its allocation on ${node} is ${status}`, cause || []].flat().join(': ') };
}

export function whyUnplaced({
  NodesEvaluated,
  ConstraintFiltered,
  DimensionExhausted,
  QuotaExhausted,
}: Shortage): string {
  const reasons = [
    ...Object.entries(DimensionExhausted ?? {}).map(
      ([what, n]) => `${what} is exhausted on ${counted(n, 'node')}`,
    ),
    ...Object.entries(ConstraintFiltered ?? {}).map(
      ([rule, n]) => `"${rule}" rules out ${counted(n, 'node')}`,
    ),
    ...(QuotaExhausted ?? []).map((quota) => `the quota is reached: ${quota}`),
  ];
  if (reasons.length > 0) return reasons.join('; ');
  return NodesEvaluated === 0 ? 'no node of its datacenters and node pool is ready' : 'no node takes it';
}
