import { testChangeLines } from '../../core/tests/account.ts';
import { clockTime, counted, oneLine, shortSha } from '../../core/text.ts';
import { digestParts } from '../../core/view/digest-words.ts';
import type { Digest, RunReport, Waste } from '../../core/view/types.ts';
import { cost, dollars, exactly, tokens } from './figures.ts';
import { hoursBlocks } from './hours.ts';
import { factsOf, recordOf } from './unit.ts';

type ReportedUnit = RunReport['units'][number];

export function reportMarkdown(
  { run, units, totals, hours, digest }: RunReport & { digest: Digest },
  now: number,
): string {
  const states = Object.entries(totals.states).map(([state, count]) => `${count} ${state}`);
  const blocks = [
    `# Run ${literal(run.id)}: ${run.outcome ?? 'not finished'}`,
    `## Since ${digest.since > 0 ? clockTime(digest.since) : 'it began'}`,
    digestParts(digest)
      .flatMap(({ heading, items }) => [
        `- ${literal(heading)}`,
        ...items.map((line) => `  - ${literal(line)}`),
      ])
      .join('\n'),
    '## The whole run',
    literal(
      `${counted(units.length, 'unit')}${states.length > 0 ? `: ${states.join(', ')}` : ''}. Started ${run.t0}. BASE is ${run.base}, at ${shortSha(run.baseSha)}.`,
    ),
    ...(run.checks ? [] : ['There are no checks, so this work is unchecked.']),
    ...units.flatMap(({ id, evidence }) =>
      evidence?.tests
        ? listUnder(`**${literal(id)} changes tests**`, testChangeLines(evidence.tests)).join('\n')
        : [],
    ),
    markdownTable(
      ['Unit', 'End', 'Head', 'Rounds', 'Attempts', 'Minutes', 'Tokens', 'Dollars'],
      units.map(unitRow),
    ),
    ...hoursBlocks(hours, markdownTable),
    '## For choosing the next cap',
    markdownTable(['Measure', 'Value'], measures(totals)),
    ...units.flatMap((unit) => unitBlocks(unit, now)),
  ];
  return blocks.join('\n\n');
}

const endOf = ({ state, park, unchecked }: ReportedUnit): string =>
  `${park ? `parked (${park.class})` : state}${unchecked ? ', unchecked' : ''}`;

function unitRow(unit: ReportedUnit): string[] {
  const figures = [unit.round, unit.attempts.length, unit.minutes.toFixed(1)].map(String);
  return [
    unit.id,
    endOf(unit),
    unit.headSha ? shortSha(unit.headSha) : '-',
    ...figures,
    tokens(unit.usage),
    dollars(unit.usage),
  ];
}

function measures(totals: RunReport['totals']): string[][] {
  const wait = totals.medianDoneToVerifiedMs;

  return [
    ['Attempts', String(totals.attempts)],
    ['Pane minutes', totals.minutes.toFixed(1)],
    ['Cost', cost(totals.usage)],
    ['Wasted on dead workers', waste(totals.wasted)],
    ['Peak live panes', String(totals.peakLivePanes)],
    ['Units finished an hour', totals.unitsPerHour?.toFixed(1) ?? '-'],
    ['Done to built, median', wait === null ? '-' : exactly(wait)],
    ['Attempts spent on rework', String(totals.reworkAttempts)],
    ['Voided verdicts', String(totals.voidedVerdicts)],
  ];
}

const waste = ({ attempts, minutes, usage }: Waste): string =>
  attempts === 0
    ? 'nothing'
    : `${counted(attempts, 'attempt')}, ${minutes.toFixed(1)} min, cost ${cost(usage)}`;

function unitBlocks(unit: ReportedUnit, now: number): string[] {
  const wasted = unit.wasted.attempts > 0 ? [['Wasted', waste(unit.wasted)] as const] : [];
  const facts = [['Task', unit.title] as const, ...factsOf(unit), ...wasted].map(
    ([name, value]) => `- ${name}: ${literal(value)}`,
  );
  const answer = unit.research ? [`- Answer: ${literal(unit.research)}`] : [];
  const lists = recordOf(unit, now).flatMap(([heading, lines]) => listUnder(heading, lines));
  return [`## ${literal(unit.id)}: ${endOf(unit)}`, [...facts, ...answer, ...lists].join('\n')];
}

const listUnder = (heading: string, lines: string[]): string[] =>
  lines.length > 0 ? [`- ${heading}:`, ...lines.map((line) => `  - ${literal(line)}`)] : [];

function markdownTable(head: string[], rows: string[][]): string {
  const line = (cells: string[]): string => `| ${cells.map(literal).join(' | ')} |`;
  return [line(head), `|${'---|'.repeat(head.length)}`, ...rows.map(line)].join('\n');
}

/** An agent's words stay words: no link, image, HTML, heading or table cell of their own. */
const literal = (text: string): string =>
  oneLine(text).replace(/[\\`*[\]<|~]|\b_|_\b|&(?=#?\w+;)|^[#>]/g, '\\$&');
