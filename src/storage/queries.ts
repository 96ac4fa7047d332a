import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { mayDecide } from '../core/coordinator/decidable.ts';
import { unitOf } from '../core/lookup.ts';
import { badInput, refused } from '../core/problem.ts';
import type { Run } from '../core/state.ts';
import { type Answers, answerQuery, type Query } from '../core/view/queries.ts';
import type { Attention, FleetView, Surroundings } from '../core/view/types.ts';
import { storedChoice } from './choice.ts';
import { currentRun, promptFile } from './files.ts';
import { replayJournal } from './journal.ts';
import type { FleetPaths } from './paths.ts';
import { ledgerOf, markerOf, worktreeOf } from './places.ts';

export function answerFromJournal(paths: FleetPaths, query: Query): Answers[Query['type']] | null {
  const run = storedRun(paths);
  return run && answerQuery(run, surroundings(paths, run), query, Date.now());
}

/** What the unit's last pane showed when it was closed. */
export function lastTranscript(paths: FleetPaths, id: string, run = storedRun(paths)): string {
  if (!run) throw badInput('This repository has no run yet.\nTo begin: panefleet add ID --prompt TEXT');
  const unit = unitOf(run, id);
  if (unit.attempts.some(({ closedAt, pane }) => pane && closedAt === null)) {
    throw refused(`No supervisor is reading the pane of ${id}.\nTo start one: panefleet resume`);
  }
  const file = unit.attempts
    .map(({ key }) => paths.transcript(run.id, key))
    .findLast((path) => existsSync(path));
  if (!file) throw refused(`${id} is ${unit.state}, and no pane of it has printed anything.`);
  return readFileSync(file, 'utf8');
}

export const isCoordinators = (paths: FleetPaths, item: Attention, view: FleetView): boolean =>
  mayDecide(item, view, storedChoice(paths)?.config.mcp.allow ?? []);

/** As they are with no supervisor; one that runs adds its pid and its readings. */
export const surroundings = (paths: FleetPaths, run: Run): Surroundings => ({
  ledger: ledgerOf(paths, run),
  supervisorPid: null,
  tmuxSocket: paths.tmuxSocket,
  // Only a host that answers can say where it keeps them.
  worktree: ({ home, id, host }) => (host ? `…/${home}/${id}` : worktreeOf(paths, { home, unit: id })),
  marker: (attempt) => markerOf(paths, attempt),
  prompt: (name) => promptFile(paths, name),
  transcript: (key) => paths.transcript(run.id, key),
  stored: (file) => join(paths.state, file),
  reading: () => undefined,
});

function storedRun(paths: FleetPaths): Run | null {
  const id = currentRun(paths);
  return id === null ? null : replayJournal(paths.journal(id)).run;
}
