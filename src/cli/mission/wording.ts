import { duration, oneLine, shortSha } from '../../core/text.ts';
import type { Initialised } from '../../missions/init.ts';
import type { CommandResult, Verified } from '../../missions/verify.ts';
import type { TrueStanding } from './in-fleet.ts';

const CHANGED = 'mission.md has changed since the start. Restore it to go on.';

export function initWording({ written, added, kept }: Initialised): string {
  return lines(
    written.length > 0 ? `Wrote ${written.join(' and ')}.` : 'Nothing needed writing.',
    added.length > 0 && `Added ${added.join(', ')}. Commit package.json before you start a mission.`,
    kept.length > 0 && `Kept ${kept.join(', ')}.`,
    'Next: panefleet mission new ID',
  );
}

export function listWording(missions: TrueStanding[]): string {
  if (missions.length === 0) return 'No missions in this checkout. To write one: panefleet mission new ID';
  const width = missions.reduce((most, { id }) => Math.max(most, id.length), 0);
  return missions
    .map(({ id, status, objective, nextAction, contractChanged, problems, unit }) =>
      lines(
        `${oneLine(id).padEnd(width)}  ${(status ?? 'DAMAGED').padEnd(9)}  ${oneLine(objective ?? '', 100)}`.trimEnd(),
        unit ? `  in the fleet: ${unit}` : null,
        nextAction && `  next: ${oneLine(nextAction, 200)}`,
        contractChanged && `  ${CHANGED}`,
        ...problems.map((problem) => `  ${problem}`),
      ),
    )
    .join('\n');
}

export function standingWording(mission: TrueStanding): string {
  const facts = {
    objective: mission.objective,
    'in the fleet': mission.unit ?? null,
    started: [mission.startedAt, mission.startSha && shortSha(mission.startSha)].filter(Boolean).join(' at '),
    finished: mission.finishedAt,
    checkpoints: String(mission.checkpoints),
    verification: mission.verification ?? 'none',
    next: mission.nextAction,
    summary: mission.summary,
  };
  return lines(
    `${mission.id} is ${mission.status ?? 'DAMAGED'}`,
    ...Object.entries(facts).map(([name, fact]) => fact && `  ${name.padEnd(12)}  ${oneLine(fact)}`),
    mission.contractChanged && CHANGED,
  );
}

export function resultWording({ cmd, outcome, exitCode, ms, log, tail }: CommandResult): string {
  const line = `${outcome.padEnd(6)}  ${cmd} (${exitCode ? `exit ${exitCode}, ` : ''}${duration(ms)})`;
  return outcome === 'passed' ? line : lines(line, tail.replace(/^(?=.)/gm, '    '), `    log: ${log}`);
}

export function verifiedWording({ id, ok, sha, clean, dirty }: Verified): string {
  const verdict = `${id} is ${ok ? 'green' : 'red'} at ${shortSha(sha)}`;
  if (!ok) return `${verdict}.`;
  if (clean) return `${verdict}. To end it: panefleet mission finish ${id} --result done`;
  const why =
    dirty.length > 0 ? `the tree was dirty (${oneLine(dirty.join(', '), 200)})` : 'HEAD moved meanwhile';
  return `${verdict}, but ${why}.\nTo finish, commit the work, have git ignore what the commands write, and verify again.`;
}

const lines = (...parts: (string | false | null)[]): string => parts.filter(Boolean).join('\n');
