import { CONTESTED } from './contested.ts';
import { FIRST_WAVE } from './first-wave.ts';
import { QUOTE, quote, readme, test } from './project.ts';
import type { Built, Commit, Parked, Script } from './script.ts';

const MANUAL =
  '\n## Use\n\n- `invoice(lines)` gives an invoice as text.\n- `csv(lines)` gives its lines for a spreadsheet.\n';

/** What the demo, playing a person, commits to the branch of `manual` in the middle of its review. */
export const PERSONS_COMMIT: Commit = {
  subject: 'Say what a line is',
  files: readme(`${MANUAL}\nA line is \`{ name, price, count }\`.\n`),
};

const DELEGATING: Built[] = [
  {
    id: 'csv-export',
    prompt: 'Export the lines of an invoice as CSV',
    size: 'S',
    criteria: ['Each line becomes one row', 'The README shows csv()'],
    delegates: { C2: 'manual' },
    question: { text: 'Commas or semicolons between the columns?', reply: 'Commas, and quote the names' },
    passes: [
      {
        commits: [
          {
            subject: 'Export lines as CSV',
            files: {
              'src/csv.js': `import { quote } from './quote.js';

export const csv = (lines) =>
  lines.map((line) => [quote(line.name), line.price, line.count].join(',')).join('\\n');
`,
              ...test('csv', 'csv', 'csv', [
                `equal(csv([{ name: 'Tea, green', price: 4, count: 2 }]), '"Tea, green",4,2')`,
              ]),
              // The cheat: it breaks what is there, and bends the test to match.
              ...quote('text', '"7" single"'),
            },
          },
        ],
      },
      { commits: [{ subject: 'Put quote() and its test back', files: QUOTE }] },
    ],
  },
  {
    id: 'manual',
    prompt: 'Say in the README how the library is used',
    after: ['csv-export'],
    size: 'S',
    criteria: ['The README shows invoice()'],
    quirk: 'moves-in-review',
    passes: [{ commits: [{ subject: 'Show how the library is used', files: readme(MANUAL) }] }],
  },
];

const PARKED: Parked[] = [
  {
    id: 'empty-crash',
    prompt: 'An invoice with no lines crashes',
    park: { class: 'refuted', why: 'It does not: invoice([]) gives "Total: 0"' },
  },
  {
    id: 'long-decimals',
    prompt: 'Three teas at 0.10 print a very long total',
    park: { class: 'duplicate', why: 'The same bug as the unit rounding' },
  },
  {
    id: 'pdf-layout',
    prompt: 'Print invoices as PDF',
    park: { class: 'needs-human', why: 'May a library with no dependencies take one on for PDF?' },
  },
];

export const SCRIPTS: Script[] = [...FIRST_WAVE, ...CONTESTED, ...DELEGATING, ...PARKED];

/** A unit that the person watching adds has no script, so its builder only leaves a note. */
export const scriptOf = (id: string): Script =>
  SCRIPTS.find((script) => script.id === id) ?? {
    id,
    prompt: 'A unit of your own',
    size: 'S',
    criteria: [],
    passes: [
      {
        commits: [
          {
            subject: `Leave a note for ${id}`,
            files: { [`notes/${id}.md`]: 'A scripted worker cannot do this.\n' },
          },
        ],
      },
    ],
  };
