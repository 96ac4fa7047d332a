import { rivalUnderReview } from '../delivery/state.ts';
import type { InputOf } from '../inputs.ts';
import { unitOf } from '../lookup.ts';
import { isAssist, poolOf, type Role } from '../roles.ts';
import type { Attempt } from '../state.ts';
import type { Step } from '../step.ts';
import { lastWords, oneLine, shortSha } from '../text.ts';
import { endAttempt } from './ending.ts';
import { gauge } from './slots.ts';
import { describeCriteria, pinOf } from './task.ts';

export function startChosen(
  step: Step,
  { unit }: Attempt,
  { startSha, author }: InputOf<'start-chosen'>,
): void {
  if (unitOf(step.run, unit).worktree === 'none')
    step.emit({ type: 'unit/branch-cut', unit, startSha, author });
}

export function worktreeMade(step: Step, { unit }: Attempt): void {
  if (unitOf(step.run, unit).worktree === 'present') return;
  step.emit({ type: 'unit/worktree-made', unit });
}

export function launched(step: Step, attempt: Attempt, { pane, account }: InputOf<'launched'>): void {
  if (attempt.pane) return;
  const { run } = step;
  const unit = unitOf(run, attempt.unit);
  const { id, task, rounds } = unit;
  step.emit({ type: 'attempt/launched', attempt: attempt.key, pane });
  // A login is named by paths, which mean nothing on another machine.
  if (account && !attempt.host && !unit.accounts[attempt.agent])
    step.emit({ type: 'unit/account-set', unit: id, agent: attempt.agent, folders: account });
  const worker = `${attempt.role} ${pane.id}${attempt.host ? ` on ${attempt.host}` : ''} attempt ${attempt.n} · ${gauge(run, poolOf(attempt.role))}`;
  const lines: Record<Role, string> = {
    builder: `dispatched · ${worker} · task ${shortSha(pinOf(task))}, ${describeCriteria(task)}`,
    reviewer: `review of ${shortSha(attempt.sha ?? '')} by ${attempt.agent}, round ${rounds + 1} · ${worker}`,
    planner: `planning by ${attempt.agent} · ${worker}`,
    triager: `triage by ${attempt.agent} · ${worker}`,
  };
  const assist = `review of rival #${rivalUnderReview(unit)} by ${attempt.agent} · ${worker}`;
  step.log(id, isAssist(attempt) ? assist : lines[attempt.role]);
}

export function paneExited(step: Step, attempt: Attempt, exit: InputOf<'exited'>): void {
  const how = exit.signal ? `was killed by ${exit.signal}` : `exited with status ${exit.status ?? 'unknown'}`;
  const lines = exit.lastLines.slice(-5).map((line) => oneLine(line, 200));
  const last = lastWords(exit.lastLines);
  endAttempt(step, attempt, {
    kind: 'died',
    why: `${attempt.role} ${how} and no report${last ? `; last lines: ${lines.join(' ⏎ ')}` : ''}`,
    // What a killed worker happened to be printing is no error message.
    error: last && !exit.signal ? `${how}: ${withoutNoise(last)}` : null,
  });
}

export function paneVanished(step: Step, attempt: Attempt, withServer: boolean): void {
  endAttempt(
    step,
    attempt,
    withServer
      ? { kind: 'interrupted', why: `${attempt.role} was lost with the tmux server` }
      : { kind: 'died', why: `${attempt.role} is gone: its pane was removed from outside`, error: null },
  );
}

/** Times and request ids differ between two tellings of the same error. */
const withoutNoise = (line: string): string =>
  line.replace(/\d{1,2}:\d\d(:\d\d)?(\.\d+)?|\b(?=[\w-]*\d)[\w-]{16,}/g, '…');
