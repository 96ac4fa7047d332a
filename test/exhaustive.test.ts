import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { ROOT } from './support/fresh-clone.ts';
import { scratch } from './support/repo.ts';

/** What is added, where, and the files that must then be changed. */
const ADDITIONS = [
  [
    'a state',
    'core/unit/states.ts',
    'UNIT_STATES = [',
    "'dreaming',",
    ['core/unit/states.ts', 'core/view/unit.ts', 'cli/commands/resume.ts', 'dashboard/widgets/marks.ts'],
  ],
  [
    'a role',
    'core/roles.ts',
    'ROLE_NAMES = [',
    "'scribe',",
    [
      'core/roles.ts',
      'core/rules/attempts.ts',
      'supervisor/effects/prompt.ts',
      'dashboard/widgets/timeline.ts',
    ],
  ],
  [
    'a delivery mode',
    'core/delivery/modes.ts',
    'MODE_NAMES = [',
    "'mail',",
    ['core/delivery/modes.ts', 'core/delivery/delivery.ts'],
  ],
  [
    'a result of a verification',
    'core/results.ts',
    'type Verification =',
    " | { kind: 'new' }",
    ['core/rules/verification.ts'],
  ],
  [
    'a result of a trial',
    'core/results.ts',
    'type MergeTrial =',
    " { kind: 'new' } |",
    ['core/queue/trials.ts'],
  ],
  [
    'a result of a landing',
    'core/results.ts',
    'type Landed =',
    " | { kind: 'new' }",
    ['core/queue/landing.ts'],
  ],
];

test('with one more of each of these, the compiler names the places to change', async () => {
  const dir = scratch();
  for (const name of ['src', 'tsconfig.json', 'package.json'])
    cpSync(join(ROOT, name), join(dir, name), { recursive: true });
  symlinkSync(join(ROOT, 'node_modules'), join(dir, 'node_modules'));
  for (const [what, file, after, addition] of ADDITIONS) {
    const text = readFileSync(join(dir, 'src', file), 'utf8');
    expect(text, what).toContain(after);
    writeFileSync(join(dir, 'src', file), text.replace(after, after + addition));
  }

  const { stdout } = await execa(join(ROOT, 'node_modules/.bin/tsc'), ['--pretty', 'false'], {
    cwd: dir,
    reject: false,
  });

  const named = stdout.match(/(?<=^src\/)\S+(?=\(\d)/gm);
  for (const [what, , , , files] of ADDITIONS) expect(named, what).toEqual(expect.arrayContaining(files));
});
