import { cautionsOf, checkFacts, standingWord } from '../../core/evidence.ts';
import { counted, oneLine, shortSha } from '../../core/text.ts';
import { isAbout } from '../../core/view/about.ts';
import type { Attention, UnitDetail } from '../../core/view/types.ts';
import { rememberLast } from '../model/remember.ts';
import type { Document } from '../model/scroll.ts';
import { documentWith } from '../model/scroll.ts';
import type { State } from '../model/state.ts';
import { gap, joined, type Line, span } from '../text/line.ts';
import { prose } from '../text/wrap.ts';
import { attemptLine, checkLine, taskFile } from './kept-files.ts';
import { cost, DOT, needMark, parkWord, passMark, pipeline, pullMark, said, stateMark } from './marks.ts';

/** All that is known of a unit. */
export function detailDocument({ loaded, fleet }: State, unit: string): Document {
  const lines = loaded?.detail.id === unit ? detailLines(loaded.detail, fleet?.attention) : [];
  return documentWith(lines, LABEL_WIDTH);
}

const LABEL_WIDTH = 11;

const detailLines = rememberLast((unit: UnitDetail, attention: Attention[] = []): Line[] => [
  ...labelled('Task', [[span(oneLine(unit.title), 'bold', taskFile(unit))]]),
  ...labelled('State', [
    joined(
      [[stateMark(unit)], said(unit.park ? `${parkWord(unit.park)}: ${unit.park.why}` : unit.note)],
      DOT,
    ),
  ]),
  ...labelled(
    'Waiting',
    attention
      .filter((item) => isAbout(item, unit.id))
      .map((item) => [needMark(item, unit), ...said(`: ${item.text}`)]),
  ),
  ...labelled('Next', [said(unit.nextAction)]),
  ...labelled('Steps', unit.kind === 'goal' ? [] : [pipeline(unit)]),
  ...labelled('Head', [said(headOf(unit))]),
  ...labelled('Merged as', [said(unit.mergeCommit && shortSha(unit.mergeCommit))]),
  ...labelled('Pull', [joined([pullMark(unit, 'long'), said(unit.github.pull?.url)], DOT)]),
  ...labelled('Rivals', [said(unit.github.rivals.map((number) => `#${number}`).join(', '))]),
  ...labelled('Branch', unit.kind === 'goal' ? [] : [said(unit.branch)]),
  ...labelled('Worktree', [
    said(unit.worktree && (unit.host ? `${unit.host}:${unit.worktree}` : unit.worktree)),
  ]),
  ...labelled('Running at', [said(unit.dev?.address)]),
  ...labelled('Agent', [said([unit.agent, unit.model].filter(Boolean).join(', '))]),
  ...labelled('Kind', [said(unit.fix ? 'fix' : unit.kind)]),
  ...labelled(
    'Clashes',
    unit.clashes.map(({ unit: other, files }) =>
      said(`with ${other ?? 'the base branch'} in ${files.join(', ')}`, 'warn'),
    ),
  ),
  ...labelled('After', [said(unit.after.join(', '))]),
  ...labelled('Cost', [said(cost(unit.usage) || 'not known')]),
  ...cautionsOf(unit.evidence).flatMap(([heading, lines]) =>
    section(
      heading.split(' ')[0] ?? '',
      lines.map((line) => said(line, 'warn')),
    ),
  ),
  ...section('Summary', prose(unit.summary)),
  ...section('Answer', prose(unit.research)),
  ...section('Criteria', unit.criteria.map(criterion)),
  ...section(
    'To mend',
    unit.findings.map((finding) => [passMark(false), gap(1), ...said(finding)]),
  ),
  ...section('Verdicts', verdicts(unit)),
  ...section(
    'Checks',
    unit.checkLogs.map((log) => checkLine(unit.id, log)),
  ),
  ...section('Attempts', unit.attempts.map(attemptLine)),
  ...section(
    'Answers',
    unit.answers.map(({ question, answer }) => joined([said(question, 'dim'), said(answer)], span(' → '))),
  ),
  ...section(
    'Replies',
    unit.replies.map((text) => said(text)),
  ),
  ...section(
    'Grants',
    unit.grants.map(({ budget, by, why }) => said(`${budget}, by ${by}: ${why}`)),
  ),
]);

const labelled = (label: string, lines: Line[]): Line[] =>
  lines
    .filter((line) => line.length > 0)
    .map((line, index) => [span((index === 0 ? label : '').padEnd(LABEL_WIDTH), 'dim'), ...line]);

function section(label: string, lines: Line[]): Line[] {
  const rows = labelled(label, lines);
  return rows.length > 0 ? [[], ...rows] : [];
}

function headOf({ headSha, evidence, round }: UnitDetail): string | null {
  if (!headSha) return null;
  const facts = [
    shortSha(headSha),
    round > 0 && `round ${round}`,
    ...(evidence
      ? [`${standingWord(evidence)}: ${counted(evidence.commits, 'commit')}`, ...checkFacts(evidence)]
      : []),
  ];
  return facts.filter(Boolean).join(' · ');
}

function criterion({ id, text, status, evidence, to, from }: UnitDetail['criteria'][number]): Line {
  const mark = { open: span('○', 'dim'), met: passMark(true), delegated: span('→', 'warn') }[status];
  const notes = [
    status === 'delegated' ? `delegated to ${to}` : status,
    evidence,
    from && `from ${from.unit}`,
  ];
  return [
    mark,
    span(` ${id} `, 'bold'),
    ...said(text),
    DOT,
    ...said(notes.filter(Boolean).join(' · '), 'dim'),
  ];
}

/** Under each SHA, the verdicts that belong to it. A verified head with none is said to wait for one. */
function verdicts({ verdicts: all, headSha, state }: UnitDetail): Line[] {
  const awaited = headSha && (state === 'built' || state === 'reviewing') ? [headSha] : [];
  return [...new Set([...all.map(({ sha }) => sha), ...awaited])].flatMap((sha) => {
    const given = all.filter((verdict) => verdict.sha === sha);
    const standing =
      sha !== headSha ? 'an earlier head' : given.length > 0 ? 'the head' : 'the head, awaits review';
    const lines = given.flatMap(({ pass, by, round, findings, void: voided }) => [
      [
        gap(2),
        passMark(pass),
        span(` ${pass ? 'pass' : 'fail'} by ${oneLine(by)}, round ${round}`),
        ...(voided ? [span(' (void)', 'warn')] : []),
      ],
      ...findings.map((finding) => [gap(4), ...said(finding)]),
    ]);
    return [[span(shortSha(sha), 'accent'), span(` ${standing}`, 'dim')], ...lines];
  });
}
