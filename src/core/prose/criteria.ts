import { isExample, isStep, joinScenarios, opensScenario } from './gherkin.ts';
import { isInside, type Line } from './lines.ts';
import { MENTION, normalised, sectionsOf, type Title, titleIn } from './sections.ts';

const CRITERIA = /^(?:acceptance (?:criteria|criterion|scenarios?)|definition of done)(?: |$)/;

const LEFT_EMPTY = /^[*_]*(n\/a|none|tbd|todo|no response)[.*_]*$/i;

/** Lists under these titles are no criteria, however modestly the title is written. */
const AFTER_CRITERIA = [
  'out of scope',
  'non goals',
  'notes',
  'note',
  'verification',
  'references',
  'context',
];

/** One line for each criterion. A section with one of the `siblings` as its title ends them. */
export function criteriaIn(lines: Line[], siblings: string[] = []): string[] {
  const enders = new Set([...AFTER_CRITERIA, ...siblings.map(normalised)]);
  // A line such as `Note: …` between two items starts no section of notes.
  const ends = ({ title, rank, rest }: Title) => enders.has(title) && !(rank === MENTION && rest);
  return sectionsOf(lines, { opens: headsCriteria, ends }).flatMap(criteriaUnder);
}

/** A heading may go on, as in "Acceptance criteria for uploads". A sentence that begins so is none. */
export const headsCriteria = ({ title, rank }: Title): boolean =>
  CRITERIA.test(title) && (rank < MENTION || !title.replace(CRITERIA, ''));

/** Items, rows and scenarios. Where there are none, each paragraph is a criterion. */
function criteriaUnder(body: Line[]): string[] {
  const said = piecesOf(body).map(({ parts, isProse }) => ({ text: parts.join('').trim(), isProse }));
  const all = joinScenarios(said.filter(({ text }) => text && !LEFT_EMPTY.test(text)));
  const listed = all.filter(({ isProse }) => !isProse);
  return (listed.length > 0 ? listed : all).map(({ text }) => text);
}

type Piece = { first: Line; parts: string[]; isProse: boolean };

function piecesOf(body: Line[]): Piece[] {
  const pieces: Piece[] = [];
  let open: Piece | undefined;
  let afterGap = false;
  let inGherkin = false;
  const begin = (first: Line, text: string, isProse = false): Piece => {
    const piece = { first, parts: [text], isProse };
    pieces.push(piece);
    return piece;
  };
  for (const line of body) {
    const { kind, text, opensItem } = line;
    const title = titleIn(line);
    const isTitle = title !== null && title.rank < MENTION;
    const isGherkin = isStep(text) || opensScenario(text);
    if (kind === 'blank' || kind === 'fence') inGherkin &&= kind === 'blank';
    else if (kind === 'layout') open = undefined;
    else if (open?.first.opensItem && !isTitle && isInside(line, open.first))
      open.parts.push(opensItem && !/[:;,.]$/.test(open.parts.at(-1) ?? '') ? '; ' : ' ', text);
    else if (opensItem) open = begin(line, text.replace(/^#\d+\s+/, ''));
    else if (kind === 'row') begin(line, cellsOf(text));
    else if (isGherkin || (inGherkin && isExample(text))) {
      open = begin(line, text, kind !== 'code');
      inGherkin = true;
    } else if (isTitle || kind === 'code') open = undefined;
    else if (open && !afterGap) open.parts.push(' ', text);
    else open = begin(line, text, true);
    afterGap = kind === 'blank';
  }
  return pieces;
}

const cellsOf = (row: string): string =>
  row
    .split(/(?<!\\)\|/)
    .map((cell) => cell.trim())
    .filter(Boolean)
    .join(' · ');
