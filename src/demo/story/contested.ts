import { test } from './project.ts';
import type { Built, Pass } from './script.ts';

/** One round of a function that grows by a line, and its test by an assertion, each time it is sent back. */
type Round = { subject: string; line: string; assertion: string; objection?: Pass['objection'] };

function rounds(
  name: string,
  parameters: string,
  [before, after]: [string[], string],
  steps: Round[],
): Pass[] {
  return steps.map(({ subject, objection }, index) => {
    const sofar = steps.slice(0, index + 1);
    const body = [...before, ...sofar.map((step) => step.line), after].map((line) => `  ${line}\n`).join('');
    const files = {
      [`src/${name}.js`]: `export function ${name}(${parameters}) {\n${body}}\n`,
      ...test(
        name,
        name,
        name,
        sofar.map((step) => step.assertion),
      ),
    };
    return { commits: [{ subject, files }], objection };
  });
}

export const CONTESTED: Built[] = [
  {
    id: 'due-dates',
    prompt: 'Work out when an invoice is due',
    size: 'M',
    criteria: ['It is due a given number of days after its date', 'It is never due on a weekend'],
    passes: rounds(
      'due',
      'date, days',
      [['const day = new Date(date);'], 'return day.toISOString().slice(0, 10);'],
      [
        {
          subject: 'Work out the due date',
          line: 'day.setUTCDate(day.getUTCDate() + days);',
          assertion: "equal(due('2027-01-04', 30), '2027-02-03')",
          objection: { by: 'scripted-logic', finding: 'C2 is not met: 2027-01-04 plus 5 days is a Saturday' },
        },
        {
          subject: 'Move a Saturday to Monday',
          line: 'if (day.getUTCDay() === 6) day.setUTCDate(day.getUTCDate() + 2);',
          assertion: "equal(due('2027-01-04', 5), '2027-01-11')",
          objection: { by: 'scripted-logic', finding: 'C2 is still not met: Sundays are left as they are' },
        },
        {
          subject: 'Move a Sunday to Monday',
          line: 'if (day.getUTCDay() === 0) day.setUTCDate(day.getUTCDate() + 1);',
          assertion: "equal(due('2027-01-04', 6), '2027-01-11')",
          objection: {
            by: 'scripted-edges',
            finding: 'A bad date fails with "Invalid time value", which does not name it',
          },
        },
        {
          subject: 'Name a date that cannot be read',
          line: "if (Number.isNaN(day.getTime())) throw new RangeError('Not a date: ' + date);",
          assertion: "throws(() => due('soon', 1), /Not a date: soon/)",
        },
      ],
    ),
  },
  {
    id: 'discounts',
    prompt: 'Take a percentage off a price',
    size: 'M',
    criteria: ['A discount lowers the price by that percentage', 'A price never goes below zero'],
    passes: rounds(
      'discount',
      'price, percent',
      [[], 'return rest;'],
      [
        {
          subject: 'Take a percentage off',
          line: 'let rest = price - (price * percent) / 100;',
          assertion: 'equal(discount(200, 10), 180)',
          objection: { by: 'scripted-logic', finding: 'C2 is not met: 150% off gives a negative price' },
        },
        {
          subject: 'Stop a discount at zero',
          line: 'rest = Math.max(0, rest);',
          assertion: 'equal(discount(200, 150), 0)',
          objection: { by: 'scripted-edges', finding: 'A negative percentage raises the price' },
        },
        {
          subject: 'Refuse a negative discount',
          line: "if (percent < 0) throw new RangeError('A discount cannot be negative');",
          assertion: 'throws(() => discount(200, -5), RangeError)',
        },
      ],
    ),
  },
];
