import { copyFileSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { loadSource } from '../build/source.mjs';
import { startFleet, unitIds } from './fleet.mjs';
import { STAND_IN } from './stand-ins.mjs';

const { openJournal, replayJournal } = await loadSource('src/storage/journal.ts');

const MODEL = 'model-unit';
const BUILD =
  'f=$PANEFLEET_UNIT.txt; echo "$PANEFLEET_ATTEMPT" >"$f" && git add "$f" && git commit -qm "$f" && exec "$PANEFLEET" done';
const FAIL_ONCE =
  '[ "$PANEFLEET_ATTEMPT" = 1 ] && exec "$PANEFLEET" verdict fail --finding Again; exec "$PANEFLEET" verdict pass';

/**
 * A run with many merged units. One is really built, rejected, repaired and merged, and its part of
 * the journal is repeated under other names. Returns the fleet and the number of events.
 */
export async function startLongRun({ units, files }) {
  const fleet = await startFleet({
    files,
    builders: 3,
    configOf: (dir) => ({
      agents: {
        builder: { command: ['sh', '-c', BUILD] },
        reviewer: { command: ['sh', '-c', FAIL_ONCE] },
        'stand-in': { command: ['sh', STAND_IN, dir] },
      },
      builder: 'builder',
      reviewers: ['reviewer'],
      checks: ['true'],
    }),
  });
  await fleet.cli('add', MODEL, '--prompt', 'Write a file');
  await fleet.cli('run');
  await fleet.cli('stop');

  const journal = fleet.paths.journal('bench');
  const entries = [];
  const { size } = replayJournal(journal, ({ at, events }) => entries.push(JSON.stringify({ at, events })));
  const first = entries.findIndex((entry) => entry.includes(MODEL));
  const life = entries.slice(first, entries.findLastIndex((entry) => entry.includes(MODEL)) + 1);
  // Batches and places in the queue are numbered by the count of events, so each repeat has numbers of its own.
  const counted = (lines) =>
    lines.flatMap((line) => JSON.parse(line).events).filter(({ type }) => type !== 'logged').length;
  const [sinceFirst, inLife] = [counted(entries.slice(first)), counted(life)];
  const renumbered = (repeat) => (key, value) =>
    key === 'batch' || key === 'seq' ? value + sinceFirst + repeat * inLife : value;

  // Every entry is synced, which takes no time in memory.
  const inMemory = mkdtempSync('/dev/shm/panefleet-bench-');
  try {
    const draft = join(inMemory, 'journal');
    copyFileSync(journal, draft);
    const writer = openJournal(draft, size);
    for (const [repeat, id] of unitIds(units - 1, 'u').entries())
      for (const entry of life) writer.append(JSON.parse(entry.replaceAll(MODEL, id), renumbered(repeat)));
    writer.close();
    copyFileSync(draft, journal);
  } finally {
    rmSync(inMemory, { recursive: true });
  }

  // This start also writes the ledger's lines for the added units.
  await fleet.cli('pause');
  let events = 0;
  replayJournal(journal, (entry) => {
    events += entry.events.length;
  });
  return { fleet, events };
}
