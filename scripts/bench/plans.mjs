import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startFleet } from './fleet.mjs';
import { cleanUp } from './processes.mjs';
import { ms, printTable, progress, ratio } from './table.mjs';
import { timed } from './timing.mjs';

const each = (count, make) => Array.from({ length: count }, (_, at) => make(at + 1));
const title = (n) => `Add the handler for case ${n} in src/handlers/case-${n}.ts`;
const json = (count, after) => ({
  'plan.json': JSON.stringify(
    {
      tasks: each(count, (n) => ({
        id: `t${n}`,
        title: title(n),
        criteria: ['It is tested'],
        after: after(n),
      })),
    },
    null,
    2,
  ),
});

/** The first file of each is the one that is imported. */
const PLANS = {
  'JSON, one chain': (count) => json(count, (n) => (n > 1 ? [`t${n - 1}`] : [])),
  'JSON, all after one': (count) => json(count, (n) => (n > 1 ? ['t1'] : [])),
  'spec-kit, two wide phases': (count) => ({
    'tasks.md': each(count, (n) => {
      const phase = n === 1 || n === count / 2 + 1 ? `\n## Phase ${n}\n\n` : '';
      return `${phase}- [ ] T${String(n).padStart(4, '0')} [P] [US1] ${title(n)}\n`;
    }).join(''),
    'spec.md': `### User Story 1\n\n**Acceptance Scenarios**:\n\n${each(4, (n) => `${n}. **Given** case ${n}, **When** it comes, **Then** it is handled\n`).join('')}\n## Requirements\n\n${each(100, (n) => `- ${title(n)}\n`).join('')}`,
  }),
  'Kiro, one chain': (count) => ({
    'tasks.md': each(
      count,
      (n) => `- [ ] ${n}. ${title(n)}\n  - Write it\n  - Test it\n  - _Requirements: 1.1_\n`,
    ).join('\n'),
    'requirements.md':
      '### Requirement 1\n\n#### Acceptance Criteria\n\n1. WHEN a case comes THEN it SHALL be handled\n',
  }),
};

/** Each plan at a quarter of the size too: four times the tasks should take at most four times as long. */
export async function benchPlans({ largeUnits }) {
  const rows = [];
  for (const [name, filesOf] of Object.entries(PLANS)) {
    progress(name);
    const small = await measure(filesOf(Math.ceil(largeUnits / 8) * 2));
    const { dry, first, again } = await measure(filesOf(largeUnits));
    rows.push([name, ms(dry), ms(first), ms(again), ratio(first, small.first)]);
  }
  printTable(`Plans of ${largeUnits} tasks`, [
    ['Plan', '`--dry-run`', 'Import', 'Again', 'Import, against a quarter of the tasks'],
    ...rows,
  ]);
}

async function measure(files) {
  const { cli, cwd } = await startFleet({ builders: 1, configOf: () => ({}) });
  for (const [file, text] of Object.entries(files)) {
    writeFileSync(join(cwd, file), text);
  }
  const time = (...options) => timed(() => cli('import', 'plan', Object.keys(files)[0], ...options));
  const times = { dry: await time('--dry-run'), first: await time(), again: await time() };
  await cleanUp();
  return times;
}
