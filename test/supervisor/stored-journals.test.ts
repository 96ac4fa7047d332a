import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { JOURNAL_VERSION } from '../../src/storage/journal.ts';
import { fleetPaths } from '../../src/storage/paths.ts';
import { answerFromJournal } from '../../src/storage/queries.ts';
import { scratch } from '../support/repo.ts';

const VERSIONS = Array.from({ length: JOURNAL_VERSION }, (_, index) => index + 1);

// Each was written by `panefleet demo --headless --keep` of its version, and is never changed.
test.each(VERSIONS)('a journal of format version %i opens whole', (version) => {
  const root = scratch();
  const paths = fleetPaths({ root, commonDir: join(root, '.git') });
  mkdirSync(paths.run('demo'), { recursive: true });
  writeFileSync(paths.current, 'demo');
  copyFileSync(join(import.meta.dirname, `journals/version-${version}.jsonl`), paths.journal('demo'));

  const { run, units, totals } = answerFromJournal(paths, { type: 'report' });
  expect(run.outcome).toBe('DRY-WITH-PARKED');
  expect(totals).toMatchObject({ states: { merged: 7, parked: 3 }, peakLivePanes: 5, voidedVerdicts: 1 });
  expect(units.find(({ id }) => id === 'due-dates')).toMatchObject({
    round: 4,
    grants: [{ budget: 'rounds', by: 'demo' }],
    criteria: [{ status: 'met' }, { status: 'met' }],
    flags: { BUILD_DONE: true, REVIEWED: true, MERGED: true, WT_CLEAN: true },
  });
});
