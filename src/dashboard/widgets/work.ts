import { cautionsOf } from '../../core/evidence.ts';
import { counted, duration, oneLine } from '../../core/text.ts';
import { awaits } from '../../core/unit/states.ts';
import type { UnitDetail } from '../../core/view/types.ts';
import type { DiffStat } from '../../git/sizes.ts';
import type { Loaded, Size } from '../model/page.ts';
import { endOf, gap, type Line, span, spread, widthOf } from '../text/line.ts';
import { expandTabs, opening, wrap } from '../text/wrap.ts';
import { linkTo } from './kept-files.ts';
import { passMark, sizeMark } from './marks.ts';
import type { Section } from './sections.ts';

/** Any wider, and a figure is too far from what it is about. */
const TABLE_WIDTH = 72;

/**
 * What there is to know of a unit with no pane. First come the words, which are its findings, cautions and summary.
 * Then the facts: its files and checks, and why it ended or what its task is.
 */
export function workSections(
  { detail, excerpt }: Loaded,
  size: DiffStat | null | undefined,
  area: Size,
): { words: Section[]; facts: Section[] } {
  const { width, height } = area;
  const findings = detail.findings
    .slice(0, height)
    .flatMap((text) => wrap([span('✗ ', 'bad'), span(oneLine(text, 400))], width, 2));
  const cautions = cautionsOf(detail.evidence).map(([heading, lines]) => ({
    label: heading.toLowerCase(),
    rows: opening(lines.join('\n'), area, 'warn'),
  }));
  const ending = excerpt.lines.slice(-height).map((line) => [span(expandTabs(line), 'dim')]);
  const words = [
    { label: counted(detail.findings.length, 'finding'), rows: findings },
    ...cautions,
    {
      label: 'summary',
      rows: opening(awaits(detail, 'builder') && findings.length > 0 ? '' : (detail.summary ?? ''), area),
    },
  ];
  const facts: Section[] = [
    {
      label: size ? `${counted(size.files, 'file')}, +${size.added} -${size.removed}` : '',
      rows: size ? statRows(size, width) : [],
    },
    { label: 'checks', rows: checkRows(detail, width) },
    { label: 'reviews', rows: reviewRows(detail) },
    excerpt.of === 'task'
      ? { label: 'task', rows: detail.summary ? [] : opening(excerpt.lines.join('\n'), area) }
      : { label: excerpt.of, rows: ending, keep: 'end' },
  ];
  return { words, facts };
}

function statRows({ largest, files }: DiffStat, room: number): Line[] {
  const width = Math.min(room, TABLE_WIDTH);
  const rows = largest.map((file) => {
    const counts = sizeMark(file);
    const name = endOf([span(file.path)], width - widthOf(counts) - 1);
    return spread(name, counts, width).map((part) => ({
      ...part,
      click: { kind: 'key', key: 'v' } as const,
    }));
  });
  return files > rows.length ? [...rows, [span(`and ${files - rows.length} more`, 'dim')]] : rows;
}

const reviewRows = ({ verdicts, headSha }: UnitDetail): Line[] =>
  verdicts.flatMap(({ sha, pass, by, void: voided }) =>
    sha === headSha && !voided ? [[passMark(pass), span(` ${oneLine(by)}`)]] : [],
  );

/** The latest run of each check on the head. On one that is verified, only a negative control has failed, as it should. */
function checkRows({ id, checkLogs, headSha, unchecked, evidence }: UnitDetail, room: number): Line[] {
  if (unchecked) return [[span('unchecked: no check has run on it', 'warn')]];
  const logs = checkLogs.filter(({ sha, ok }) => sha === headSha && (ok || !evidence));
  const rows = [...new Map(logs.map((log) => [log.command, log])).values()].map(
    ({ ok, command, ms, log }) => {
      const row = spread(
        [passMark(ok), gap(1), span(oneLine(command, room))],
        [span(duration(ms), 'dim')],
        Math.min(room, TABLE_WIDTH),
      );
      return linkTo(row, { kind: 'file', unit: id, title: command, path: log, top: 'end' });
    },
  );
  if (!evidence) return rows;
  return [
    ...(rows.length > 0 ? rows : [[passMark(true), span(` ${counted(evidence.checks, 'check')} passed`)]]),
    ...(evidence.redFirst === null ? [] : [[passMark(true), span(' its tests fail without the fix')]]),
  ];
}
