import { cautionsOf, checkFacts } from '../../core/evidence.ts';
import { someOf } from '../../core/plans/lines.ts';
import { counted, duration, oneLine, plainText, shortSha } from '../../core/text.ts';
import type { AttemptView, FleetView, PaneView, UnitDetail } from '../../core/view/types.ts';
import { attentionLines, quoted } from './attention.ts';
import { cost } from './figures.ts';
import { section, table } from './table.ts';

/** Everything known of one unit, for a person. `view` is narrowed to that unit. */
export function unitText(unit: UnitDetail, view: FleetView, now: number): string {
  return [
    `${unit.id}: ${oneLine(unit.title)}`,
    ...section(
      'Needs you',
      attentionLines({ ...view, attention: view.attention.filter(({ kind }) => kind !== 'answer') }),
    ),
    ...section('Answer', unit.research ? quoted(plainText(unit.research).split('\n')) : []),
    '',
    ...table([['State', `${unit.state} for ${duration(now - unit.since)}`], ...factsOf(unit)]),
    ...section(
      'Panes',
      view.panes.flatMap((pane) => paneLines(pane, now)),
    ),
    ...recordOf(unit, now).flatMap(([heading, lines]) =>
      section(
        heading,
        lines.map((line) => oneLine(line)),
      ),
    ),
  ].join('\n');
}

/** The name and value of each fact that the unit has so far. */
export function factsOf(unit: UnitDetail): [string, string][] {
  const { park, github, evidence } = unit;
  const isGoal = unit.kind === 'goal';
  const facts: [string, string | null][] = [
    ['Why', park ? `${park.class}: ${park.why}` : unit.note],
    ['Next', unit.nextAction],
    ['After', unit.after.join(', ')],
    ['Model', unit.model],
    ['Setup log', unit.errorLog],
    ['Proposal', unit.proposal ? someOf(unit.proposal.plan.tasks.map(({ id }) => id)) : null],
    ['Branch', isGoal ? null : unit.branch],
    ['Pinned to', unit.pin ?? null],
    ['Host', unit.host ?? null],
    ['Worktree', unit.worktree],
    ['Dev server', unit.dev ? (unit.dev.address ?? 'running') : null],
    ['Prompt', unit.promptFile],
    ['Head', unit.headSha],
    [
      evidence?.checks ? 'Verified' : 'Unchecked',
      evidence && [counted(evidence.commits, 'commit'), ...checkFacts(evidence)].join(', '),
    ],
    ['Summary', unit.summary && `${unit.summary} (the builder's own words)`],
    ['Issue', github.issue === null ? null : `#${github.issue}`],
    ['Pull request', github.pull && `${github.pull.url}, checks ${github.pull.checks}`],
    ['Merged as', unit.mergeCommit],
    [
      'Flags',
      Object.entries(isGoal ? {} : unit.flags)
        .flatMap(([flag, set]) => (set === null ? [] : `${flag}=${set ? 't' : 'f'}`))
        .join(' '),
    ],
    ['Cost', cost(unit.usage)],
  ];
  return facts.filter((fact): fact is [string, string] => Boolean(fact[1]));
}

/** The unit's lists, each under its heading. */
export function recordOf(unit: UnitDetail, now: number): [string, string[]][] {
  return [
    ...cautionsOf(unit.evidence),
    ['Criteria', unit.criteria.map(criterionLine)],
    ['To mend', unit.findings],
    [
      'Checks',
      unit.checkLogs.map(
        (log) =>
          `${log.ok ? 'passed' : 'failed'} on ${shortSha(log.sha)} in ${duration(log.ms)}: ${log.command} (${log.log})`,
      ),
    ],
    ['Verdicts', unit.verdicts.map(verdictLine)],
    ['Answers', unit.answers.map(({ question, answer }) => `${question} → ${answer}`)],
    ['Replies', unit.replies],
    ['Grants', unit.grants.map(({ budget, by, why }) => `${budget}, by ${by}: ${why}`)],
    ['Attempts', unit.attempts.map((attempt) => attemptLine(attempt, now))],
  ];
}

function criterionLine({ id, text, status, to, from, evidence }: UnitDetail['criteria'][number]): string {
  const debt = from ? ` (${from.id} of ${from.unit})` : '';
  return `${id} ${status}${to ? ` to ${to}` : ''}: ${text}${debt}${evidence ? ` · ${evidence}` : ''}`;
}

function verdictLine(verdict: UnitDetail['verdicts'][number]): string {
  const ruling = `${verdict.pass ? 'pass' : 'fail'}${verdict.void ? ' (void)' : ''}`;
  return [
    `round ${verdict.round}, ${shortSha(verdict.sha)}: ${ruling} by ${verdict.by}`,
    ...verdict.findings,
  ].join(' · ');
}

function attemptLine(
  { role, attempt, agent, host, startedAt, closedAt, usage, end }: AttemptView,
  now: number,
): string {
  const ending = end?.kind === 'died' ? `died: ${end.why}` : (end?.why ?? 'live');
  return [
    `${role} ${attempt} (${agent})${host ? ` on ${host}` : ''}`,
    duration((closedAt ?? now) - startedAt),
    `cost ${cost(usage)}`,
    ending,
  ].join(' · ');
}

function paneLines(pane: PaneView, now: number): string[] {
  const { dialog, heartbeat } = pane;
  const details = [
    ...(dialog ? [dialog.question, ...dialog.options.map((option) => `- ${option}`)] : []),
    ...(heartbeat ? [`heartbeat ${duration(now - heartbeat.at)} ago ${heartbeat.note}`] : []),
  ];
  return [
    oneLine(
      `${pane.id ?? ''} ${pane.role} ${pane.attempt} (${pane.agent})${pane.host ? ` on ${pane.host}` : ''}: ${pane.activity} for ${duration(now - pane.since)} · ${pane.reason}`,
    ),
    ...details.map((line) => `  ${oneLine(line)}`),
  ];
}
