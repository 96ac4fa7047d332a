import { invoice, test, total } from './project.ts';
import type { Built } from './script.ts';

const SUM = `\${total(lines)}`;
const both = invoice(
  "lines, { sign = '', tax = 0 } = {}",
  `Total: \${sign}${SUM}\${tax ? \` plus \${tax}% tax\` : ''}`,
);

// These three start together, so `currency` and `tax-line` are cut from one commit and conflict.
export const FIRST_WAVE: Built[] = [
  {
    id: 'rounding',
    prompt: 'Totals show as 0.30000000000000004',
    size: 'S',
    criteria: ['A total is a whole number of cents'],
    reproduction: 'total([{ price: 0.1, count: 3 }]) gives 0.30000000000000004',
    quirk: 'late-push',
    passes: [
      {
        commits: [
          {
            subject: 'Test that totals are whole cents',
            files: test('rounding', 'total', 'total', ['equal(total([{ price: 0.1, count: 3 }]), 0.3)']),
          },
          { subject: 'Round totals to the cent', files: total('Math.round(sum * 100) / 100') },
        ],
      },
    ],
  },
  {
    id: 'currency',
    prompt: 'Show the currency sign on the total',
    size: 'S',
    criteria: ['The total begins with the sign that is given'],
    quirk: 'silent-start',
    resolution: both,
    passes: [
      {
        commits: [
          {
            subject: 'Show the currency sign',
            files: {
              ...invoice("lines, { sign = '' } = {}", `Total: \${sign}${SUM}`),
              ...test('currency', 'invoice', 'invoice', ["equal(invoice([], { sign: '€' }), 'Total: €0')"]),
            },
          },
        ],
      },
    ],
  },
  {
    id: 'tax-line',
    prompt: 'Name the tax rate beside the total',
    size: 'S',
    criteria: ['The rate follows the total', 'With no tax, nothing is added'],
    resolution: both,
    passes: [
      {
        commits: [
          {
            subject: 'Name the tax rate',
            files: {
              ...invoice('lines, { tax = 0 } = {}', `Total: ${SUM}\${tax ? \` plus \${tax}% tax\` : ''}`),
              ...test('tax', 'invoice', 'invoice', [
                "equal(invoice([], { tax: 20 }), 'Total: 0 plus 20% tax')",
                "equal(invoice([]), 'Total: 0')",
              ]),
            },
          },
        ],
      },
    ],
  },
];
