import { isSame } from '../config-change.ts';
import { builderProposed } from '../goals/planning.ts';
import type { InputOf } from '../inputs.ts';
import { unitOf } from '../lookup.ts';
import { unhandled } from '../problem.ts';
import type { Usage } from '../records.ts';
import type { FinalReport } from '../reports.ts';
import { isAssist, ROLES, writes } from '../roles.ts';
import type { Attempt } from '../state.ts';
import type { Step } from '../step.ts';
import { shortSha } from '../text.ts';
import { mostUsage } from '../usage.ts';
import { refusalMet } from './allowing.ts';
import { endAttempt } from './ending.ts';
import { raiseIncident } from './incidents.ts';
import { ask } from './questions.ts';

type Report = InputOf<'reported'>['report'];

/** A report counts only for the attempt that it came from, and only until that attempt ends. */
export function reported(step: Step, attempt: Attempt, report: Report): void {
  const { key, unit } = attempt;
  if (report.kind === 'usage') return used(step, attempt, report);
  // Its CLI's record may tell of that only after its report.
  if (report.kind === 'refused') return refusalMet(step, attempt, report);
  if (attempt.end) return;
  switch (report.kind) {
    case 'hook':
      if (!report.conversation || report.conversation === attempt.conversation) return;
      return step.emit({ type: 'attempt/conversed', attempt: key, id: report.conversation });
    case 'reminded':
      step.emit({ type: 'attempt/nudged', attempt: key, why: 'reminder', text: null });
      return step.log(unit, `${attempt.role} ended its turn with no report, and was reminded`);
    case 'guarded':
      return step.log(unit, `guard refused: ${report.command.slice(0, 200)}`);

    case 'ask':
      return ask(step, unitOf(step.run, unit), attempt, report);
    case 'park': {
      // A worker cannot know that its unit is merged.
      const park = {
        class: report.class === 'code-closed' ? 'needs-human' : report.class,
        why: report.why,
      } as const;
      return endAttempt(step, attempt, { kind: 'parked', why: 'worker_done: park', park });
    }
    case 'done':
    case 'verdict':
    case 'triaged':
    case 'proposed':
      if (report.kind === 'proposed' && writes(attempt)) return builderProposed(step, attempt, report.plan);
      if (report.kind !== ROLES[attempt.role].report) {
        const text = `${key} sent a report that is not a ${attempt.role}'s to make (${report.kind}); it was ignored`;
        return raiseIncident(step, { unit, cause: 'bad-report', of: key, text });
      }
      return endAttempt(step, attempt, { kind: 'reported', why: describe(attempt, report), report });
    default:
      return unhandled(report);
  }
}

function used(step: Step, { key, usage: known }: Attempt, told: Usage): void {
  const usage = mostUsage(known, told);
  if (!isSame(usage, known)) step.emit({ type: 'attempt/used', attempt: key, usage });
}

function describe(attempt: Attempt, report: FinalReport): string {
  switch (report.kind) {
    case 'done':
      return `worker_done at ${shortSha(report.sha)}`;
    case 'verdict':
      return `worker_done: ${attempt.agent} ${report.pass ? 'passes' : 'fails'} ${isAssist(attempt) ? 'the rival' : shortSha(attempt.sha ?? '')}`;
    case 'proposed':
      return 'worker_done: proposal';
    case 'triaged':
      return `worker_done: build, size ${report.size}`;
    default:
      return unhandled(report);
  }
}
