import { expect, test } from 'vitest';
import { reading } from './reading.ts';

const TODO = `# Garden shop

Prices are in cents.

## Cart

- [x] Show the cart
- [ ] Remove an item from
  the cart (after lunch)
  - [ ] The total changes
  - [x] A button exists
  - See the sketch
- [ ] SHOP-2: Check out (after SHOP-3)
* [ ] **SHOP-3** Store addresses
  - Depends on: remove-item-cart
- [-] Gift wrap
- [ ] S3 uploads, after 3 retries

\`\`\`
- [ ] An example
\`\`\`
<!--
- [ ] A hint
-->

## Out of scope

- [ ] Coupons
`;

test.each([
  ['as it is', TODO],
  ['with CRLF', TODO.replaceAll('\n', '\r\n')],
  ['with front matter', `---\ntitle: Shop\n---\n${TODO}`],
])('a checklist %s', (_, text) => {
  const { format, graph, task, prompt, finished, later, notes } = reading({ 'TODO.md': text });
  expect(format).toBe('checklist');
  expect(graph).toEqual([
    'remove-item-cart',
    'SHOP-3 < remove-item-cart',
    'SHOP-2 < SHOP-3',
    's3-uploads-after',
  ]);
  expect(task('remove-item-cart')).toMatchObject({
    title: 'Remove an item from the cart (after lunch)',
    criteria: ['The total changes'],
  });
  expect(prompt('remove-item-cart')).toMatch(/See the sketch.*Prices are in cents.*Cart/s);
  expect([finished, later, notes.length]).toEqual([['show-cart'], ['gift-wrap'], 1]);
});

const TASKS = `# Tasks: Watering

## Phase 1: Setup

- [ ] T001 Make the project
- [x] T002 Add a licence
- [ ] T003 [P] Add a linter
- [ ] T004 [P] Add a formatter

## Phase 2: User Story 1

**Goal**: Plants get water

- [ ] T005 [P] [US1] Model a valve
- [ ] T006 [P] [US1] Model a bed (depends on T005)
- [ ] **T007** [US1] Open the valve

## Phase 3: User Story 2

- [ ] T008 [US2] Report the rain

## Before release

- [ ] Somebody has tried it
`;
const SPEC = `# Watering

### User Story 1 - Water (Priority: P1)

A gardener is away.

**Acceptance Scenarios**:

1. **Given** a dry bed, **When** it is dawn, **Then** the valve opens

---

### User Story 2 - Rain

**Acceptance Scenarios**:

1. **Given** rain, **When** it ends, **Then** it is reported

## Requirements

- **FR-001**: It works offline
`;

test("spec-kit's tasks keep their order, and each builder gets its own story", () => {
  const files = { 'specs/1/tasks.md': TASKS, 'specs/1/spec.md': SPEC, 'specs/1/plan.md': 'Use Rust.' };
  const { graph, task, prompt, notes, plan } = reading(files);
  expect(graph).toEqual([
    'T001',
    'T003 < T001',
    'T004 < T001',
    'T005 < T003 < T004',
    'T006 < T003 < T004 < T005',
    'T007 < T005 < T006',
    'T008 < T007',
  ]);
  const scenario = '**Given** a dry bed, **When** it is dawn, **Then** the valve opens';
  expect(['T001', 'T005', 'T007'].map((id) => task(id).criteria)).toEqual([
    [],
    [`This task's part of: ${scenario}`],
    [scenario],
  ]);
  expect(prompt('T005')).toMatch(/^Model a valve.*Plants get water.*A gardener is away.*FR-001.*Use Rust/s);
  expect(prompt('T005')).not.toContain('rain');
  expect(notes).toEqual(['Passed over 1 item with no task id, from line 24.']);
  expect(reading(files, { file: 'specs/1' }).plan).toEqual(plan);
});

test('two wide phases take as many links as tasks, and the second still waits for all of the first', () => {
  const phase = (from) =>
    Array.from({ length: 200 }, (_, at) => `- [ ] T${from + at} [P] Task ${from + at}\n`).join('');
  const { fresh, task } = reading({ 'tasks.md': `## One\n${phase(100)}## Two\n${phase(300)}` });
  expect(fresh.flatMap(({ after }) => after)).toHaveLength(399);
  expect([task('T300').after.length, task('T499').after]).toEqual([200, ['T300']]);
});

test.each([
  ['Acceptance Criteria', '  '],
  ['Critères', ''],
])("Kiro's tasks get the criteria that they cite, under %s", (title, indent) => {
  const { graph, task, prompt, notes } = reading({
    'tasks.md': `- [x] 1. Set up
- [ ] 2. Store seeds
${indent}- [-] 2.1 (P) Write seeds
${indent}  - Use one file
${indent}  - _Requirements: 1.1-1.2_
${indent}- [ ]* 2.2 (P) Read seeds
${indent}  - _Requirements: 2, 9.1_

- [ ] 3. Print labels
  - _Depends: 2.1_
`,
    'requirements.md': `## Introduction\n\nA seed bank.\n
### Requirement 1\n\n#### ${title}\n\n1. It writes\n2. It syncs\n3. It locks\n
### Requirement 2: Reading\n\n#### ${title}\n\n1. It reads\n`,
    'design.md': 'One table.',
  });
  expect(graph).toEqual(['2.1', '2.2', '3 < 2.1 < 2.2']);
  expect([task('2.1').criteria, task('2.2').criteria]).toEqual([['It writes', 'It syncs'], ['It reads']]);
  expect(prompt('2.1')).toMatch(/Use one file.*Store seeds.*It locks.*A seed bank.*One table/s);
  expect(prompt('2.1')).not.toContain('It reads');
  expect(prompt('3')).toMatch(/It writes.*It reads/s);
  expect(notes.join()).toContain('9.1');
});

const card = (id, more = '', body = '') =>
  `---\nid: ${id}\ntitle: 'Do: ${id}'\nassignee: @me\n${more.includes('status') ? '' : 'status: To Do\n'}${more}\n---\n${body}`;

test('a Backlog.md folder', () => {
  const files = {
    'backlog/config.yml': 'statuses: ["To Do", "Shipped"]',
    'backlog/tasks/readme.md': 'Tasks live here.',
    'backlog/tasks/job-2.md': card(
      'JOB-2',
      'dependencies:\n  - task-01\n  - job-10',
      '## Acceptance Criteria\n<!-- AC:BEGIN -->\n- [ ] #1 It rings\n<!-- AC:END -->\n\n## Definition of Done\n- [ ] #1 Linted',
    ),
    'backlog/tasks/job-10.md': card('JOB-10', 'dependencies: [JOB-3]', 'The whole bell'),
    'backlog/tasks/job-10.1.md': card('JOB-10.1', 'parent_task_id: job-10'),
    'backlog/tasks/job-3.md': card('JOB-3', 'status: Shipped'),
    'backlog/tasks/job-4.md': card('JOB-4', 'dependencies: [draft-1]'),
    'backlog/completed/job-1.md': card('JOB-1'),
    'backlog/archive/tasks/job-2.md': card('JOB-2'),
    'backlog/drafts/draft-1.md': card('DRAFT-1', 'dependencies: [job-99]'),
  };
  for (const file of ['.', 'backlog', 'backlog/tasks']) {
    const { graph, task, later, prompt, plan } = reading(files, { file });
    expect([plan.name, graph, later]).toEqual([
      'backlog',
      ['JOB-10.1', 'JOB-2 < JOB-10.1'],
      ['DRAFT-1', 'JOB-4'],
    ]);
    expect(task('JOB-2')).toMatchObject({ title: 'Do: JOB-2', criteria: ['It rings', 'Linted'] });
    expect(prompt('JOB-10.1')).toContain('The whole bell');
  }
  expect(reading(files, { file: 'backlog/tasks/job-10.1.md' }).graph).toEqual(['JOB-10.1']);
});

test.for([
  ['alone', {}],
  ['beside a backlog', { 'backlog/tasks/job-2.md': card('JOB-2') }],
  ['beside a folder called tasks', { 'tasks/build.sh': '' }],
])('a Backlog.md task at the top of the checkout, %s, is a plan of its own name', ([, others]) => {
  const { plan, graph, later } = reading({ 'job-1.md': card('JOB-1'), ...others });
  expect([plan.name, graph, later]).toEqual(['job-1.md', ['JOB-1'], []]);
});

test('a backlog at the top of the checkout is named after its tasks, however it is reached', () => {
  const files = { 'tasks/job-1.md': card('JOB-1') };
  for (const file of ['.', 'tasks', 'tasks/job-1.md'])
    expect(reading(files, { file }).plan.name).toBe('tasks');
});

test('one file of a backlog never queues the others', () => {
  const other = { 'backlog/tasks/job-2.md': card('JOB-2') };
  expect(reading({ 'backlog/tasks/job-1.txt': card('JOB-1'), ...other }).graph).toEqual(['JOB-1']);
  expect(reading({ 'backlog/tasks/old.md': card('JOB-2', 'status: Done'), ...other }).graph).toEqual([]);
});

test.each([
  ['- [ ] A-1: a (after A-2)\n- [ ] A-2: b (after A-1)', 'A-1 (a.md:1) after A-2 (a.md:2) after A-1'],
  ['\n- [ ] T001 a (depends on T009)', 'T001 (a.md:2) comes after T009, and there is no such task'],
  ['- [ ] T001 a\n- [ ] T001 b', 'T001 (a.md:2) has the same id as T001 (a.md:1)'],
  ['# Notes\n\n- no box', 'No task was found in a.md'],
])('%j is refused', (text, message) => {
  expect(() => reading({ 'a.md': text })).toThrow(message);
});

test("a word before a checklist's title is an id once another task names it", () => {
  const text = '- [ ] retry: Try again\n- [ ] docs: Mend a link\n- [ ] Log each try (after retry)\n';
  expect(reading({ 'TODO.md': text }).graph).toEqual(['retry', 'docs-mend-link', 'log-each-try < retry']);
});
