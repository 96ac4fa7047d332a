import type { Pull, Worded } from '../delivery/records.ts';
import { headOf } from '../lookup.ts';
import { pin } from '../pin.ts';
import type { Run, Unit } from '../state.ts';
import { testChangeLines } from '../tests/account.ts';
import { counted, oneLine, plainText } from '../text.ts';
import { debtsOf, issuesAtStake } from './debts.ts';
import { fillTemplate, proseOf, withoutComments } from './template.ts';
import { inert } from './wording.ts';

const MOST_DESCRIBED = 10_000;
const MOST_LISTED = 20;
// An agent's prose has its brackets escaped, so it cannot begin like these.
const TESTS = '[Tests changed]';
const EVIDENCE = '[Evidence]';
const DELEGATED = '[Delegated] Not met here:';
const SIGNED = 'Written by a coding agent, and opened by panefleet';

type Words = { title: string; body: string };

/** The title, a blank line and the body. It names the head, so that a yes to it is a yes to that head. */
export function pullText(run: Run, unit: Unit, upstream: string): string {
  const { rivals, directive } = unit.github;
  const tracker = trackerFrom(run, upstream);
  const others = rivals.map(({ number }) => `${tracker}#${number}`).join(', ');
  return [
    pullTitle(unit),
    testsText(unit),
    fillTemplate(run.github.template, {
      description: inert(
        run.github.template ? withoutComments(descriptionOf(unit)) : descriptionOf(unit),
        MOST_DESCRIBED,
      ),
      issues: issuesAtStake(run, unit).map(({ issue, closes }) => issueLine(`${tracker}#${issue}`, closes)),
      evidence: evidenceText(unit),
    }),
    others && directive && `An alternative to ${others}: ${inert(directive.why)}`,
    delegatedText(unit),
    `${SIGNED}.`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

export function wordsOf(text: string): Words {
  const [title = '', ...body] = text.split('\n\n');
  return { title, body: body.join('\n\n') };
}

export const wordedAs = ({ title, body }: Words): Worded => ({ title: pin(title), body: pin(body) });

/** What an open pull request should say now. A title or a description that a person has edited stays theirs. */
export function reworded(run: Run, unit: Unit, record: Pull, shown: Words): Words & { worded: Worded } {
  const fresh = wordsOf(pullText(run, unit, record.repository));
  const [seen, worded] = [wordedAs(shown), wordedAs(fresh)];
  const isOurs = (part: keyof Words): boolean => seen[part] === record.worded?.[part];
  return {
    title: isOurs('title') ? fresh.title : shown.title,
    body: isOurs('body') ? fresh.body : upToDate(shown.body, run, unit, record.repository),
    worded,
  };
}

const pullTitle = (unit: Unit): string => oneLine(closingNothing(unit.head?.title ?? unit.task.title), 250);

/** The commit that GitHub makes is named as the pull request is now, which a person may have seen to. */
export const mergeMessage = (unit: Unit, pull: { title: string; number: number }) => ({
  title: `${pull.title} (#${pull.number})`,
  body: closingNothing(plainText(proseOf(descriptionOf(unit)))),
});

export const isSigned = (body: string): boolean => body.includes(SIGNED);

/** A pull request's description, with what it says of tests, evidence, issues and debts made true. The rest may be a person's. */
function upToDate(body: string, run: Run, unit: Unit, upstream: string): string {
  const known = body.replaceAll('\r\n', '\n').split('\n\n');
  const tracker = trackerFrom(run, upstream);
  const corrections = new Map(
    issuesAtStake(run, unit).map(({ issue, closes }) => [
      issueLine(`${tracker}#${issue}`, !closes),
      issueLine(`${tracker}#${issue}`, closes),
    ]),
  );
  const paragraphs = known.map((text) => corrections.get(text) ?? text);
  const put = (heading: string, text: string | null, usualPlace: number): void => {
    const former = paragraphs.findIndex((each) => each.startsWith(heading));
    paragraphs.splice(former < 0 ? usualPlace : former, former < 0 ? 0 : 1, ...(text ? [text] : []));
  };
  const end = (): number => {
    const signed = paragraphs.findLastIndex((text) => text.startsWith(SIGNED));
    return signed < 0 ? paragraphs.length : signed;
  };
  put(TESTS, testsText(unit), 0);
  put(EVIDENCE, evidenceText(unit), end());
  put(DELEGATED, delegatedText(unit), end());
  return paragraphs.join('\n\n') === known.join('\n\n') ? body : paragraphs.join('\n\n');
}

const descriptionOf = ({ head }: Unit): string => head?.description ?? head?.summary ?? '';

/** For words that become a commit message, where "fix #1" would close that issue and no code span helps. */
const closingNothing = (text: string): string => text.replace(/(#|\bGH-|\/issues\/)(?=\d)/gi, '$1 ');

const trackerFrom = ({ github }: Run, upstream: string): string | null =>
  github.tracker === upstream ? '' : github.tracker;

const issueLine = (issue: string, closes: boolean): string =>
  closes ? `Closes ${issue}` : `Part of ${issue}, which stays open until merged work meets all its criteria.`;

/** What panefleet saw for itself comes first, and the builder's word is named as that. */
function evidenceText(unit: Unit): string {
  const { evidence, task, head } = unit;
  const sha = headOf(unit);
  const checks = evidence?.checks ?? 0;
  const passers = unit.verdicts.filter((verdict) => verdict.sha === sha && verdict.pass && !verdict.void);
  const names = [...new Set(passers.map(({ by, seat }) => (seat === null ? 'a person' : `the agent ${by}`)))];
  const met = task.criteria.flatMap(({ id, text }) => {
    const claim = head?.claims.find((each) => each.id === id);
    if (claim?.status !== 'met') return [];
    return `${id} is met, says the builder: ${oneLine(text, 200)}${claim.evidence ? ` (${oneLine(claim.evidence, 300)})` : ''}`;
  });
  const lines = [
    checks > 0
      ? `${counted(checks, 'local check')} passed.`
      : 'It is unchecked, as no local check ran on it.',
    evidence?.flaky && 'A check failed, and passed when it was run again.',
    evidence?.redFirst && 'Its test was committed first, and fails without the fix.',
    unit.reviewedSha === sha
      ? `It passed review${names.length > 0 ? ` by ${names.join(' and ')}` : ''}.`
      : 'It has not passed our own review yet.',
    ...met,
  ];
  return [`${EVIDENCE} At ${sha}:`, ...listed(lines.flatMap((line) => (line ? inert(line) : [])))].join('\n');
}

function testsText({ evidence }: Unit): string | null {
  if (!evidence?.tests) return null;
  const [reason = '', ...changes] = testChangeLines({
    ...evidence.tests,
    changes: evidence.tests.changes.slice(0, MOST_LISTED),
  });
  return [`${TESTS} ${inert(reason)}`, ...changes.map((change) => `- ${inert(oneLine(change, 300))}`)].join(
    '\n',
  );
}

function delegatedText(unit: Unit): string | null {
  const lines = debtsOf(unit).map(
    ({ criterion: { id, text }, to }) => `${id}, to \`${to}\`: ${inert(oneLine(text, 300))}`,
  );
  return lines.length > 0 ? [DELEGATED, ...listed(lines)].join('\n') : null;
}

function listed(lines: string[]): string[] {
  const more = lines.length > MOST_LISTED ? [`and ${lines.length - MOST_LISTED} more`] : [];
  return [...lines.slice(0, MOST_LISTED), ...more].map((line) => `- ${line}`);
}
