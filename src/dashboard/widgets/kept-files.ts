import { duration, oneLine, shortSha } from '../../core/text.ts';
import type { AttemptView, UnitDetail } from '../../core/view/types.ts';
import type { KeptFile } from '../model/target.ts';
import { type Line, span } from '../text/line.ts';
import { cost, DOT, passMark, said } from './marks.ts';

/** The transcripts and the check logs, latest first, and the task. */
export function keptFiles(unit: UnitDetail): { label: Line; file: KeptFile }[] {
  const logs = unit.checkLogs.map((log) => checkLine(unit.id, log));
  const labels = [
    [span('The task', '', taskFile(unit))],
    ...logs,
    ...unit.attempts.map(attemptLine),
    ...(unit.errorLog
      ? [linkTo([passMark(false), span(' The setup that failed')], setupLog(unit.id, unit.errorLog))]
      : []),
  ].reverse();
  return labels.flatMap((label) => (label[0]?.click?.kind === 'file' ? { label, file: label[0].click } : []));
}

export const taskFile = ({ id, promptFile }: UnitDetail): KeptFile => ({
  kind: 'file',
  unit: id,
  title: 'task',
  path: promptFile,
});

export const setupLog = (unit: string, path: string): KeptFile => ({
  kind: 'file',
  unit,
  title: 'setup',
  path,
  top: 'end',
});

export function checkLine(
  unit: string,
  { ok, command, sha, ms, log }: UnitDetail['checkLogs'][number],
): Line {
  const line = [
    passMark(ok),
    span(` ${oneLine(command, 200)}`),
    span(` at ${shortSha(sha)}, ${duration(ms)}`, 'dim'),
  ];
  return linkTo(line, { kind: 'file', unit, title: command, path: log, top: 'end' });
}

export function attemptLine({
  unit,
  role,
  attempt,
  agent,
  startedAt,
  closedAt,
  end,
  usage,
  transcript,
}: AttemptView): Line {
  const title = `${role} ${attempt}`;
  const facts = [agent, closedAt && duration(closedAt - startedAt), cost(usage)].filter(Boolean).join(', ');
  const ending = end
    ? said(`${end.kind}: ${end.why}`, end.kind === 'died' ? 'bad' : '')
    : said('live', 'good');
  const line = [span(`${title} `, 'bold'), ...said(facts, 'dim'), DOT, ...ending];
  return transcript ? linkTo(line, { kind: 'file', unit, title, path: transcript, top: 'end' }) : line;
}

export const linkTo = (line: Line, click: KeptFile): Line => line.map((part) => ({ ...part, click }));
