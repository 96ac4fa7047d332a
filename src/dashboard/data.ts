import { readFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { setTimeout as delay } from 'node:timers/promises';
import { readConfig } from '../config/read.ts';
import type { CommandRequest } from '../core/commands.ts';
import { failed } from '../core/problem.ts';
import { plainText } from '../core/text.ts';
import type { PaneView, RunView, UnitDetail, UnitView } from '../core/view/types.ts';
import { BUILT_IN_AGENTS } from '../core/words.ts';
import { branchHead, findCommit } from '../git/branches.ts';
import { diffBetween } from '../git/diff.ts';
import { followLedger } from '../ledger/follow.ts';
import { attachCommand } from '../panes/attach.ts';
import { command, query } from '../supervisor/client.ts';
import type { FleetPaths } from '../supervisor/paths.ts';
import type { Reply } from '../supervisor/protocol.ts';
import { reachSupervisor } from '../supervisor/start.ts';
import { type Listener, subscribe } from '../supervisor/subscription.ts';
import { type Diff, readPatch } from './model/diff.ts';
import { addSeen, readSeen, type Seen } from './seen.ts';

export type Data = ReturnType<typeof dataOf>;

/** How long a command waits for the one before it. A slow one, such as `sync`, holds nothing up. */
const TURN_MS = 1000;
const MOST_FILE_BYTES = 16 * 2 ** 20;

/** Everything that the dashboard reads from the fleet or asks of it. */
export function dataOf(fleet: FleetPaths) {
  let turn: Promise<unknown> = Promise.resolve();

  return {
    subscribe: (listener: Listener) => subscribe(fleet, listener),
    wakeSupervisor: async () => void (await reachSupervisor(fleet)).destroy(),
    timeline: () => query(fleet, { type: 'timeline' }),
    followLedger,
    attachCommand: (pane: PaneView) => attachCommand(fleet.tmuxSocket, pane.marker),
    agents: () => [...new Set([...Object.keys(readConfig(fleet.root).agents), ...BUILT_IN_AGENTS])],
    prompt: (unit: UnitDetail) => readFileSync(unit.promptFile, 'utf8'),
    lines: lastLinesOf,
    diff: (unit: UnitDetail, run: RunView, kind: Diff['against']['kind']) =>
      diffOf(fleet.root, unit, run, kind),

    /** Commands arrive in the order of their keys. */
    command(request: CommandRequest): Promise<Reply> {
      const started = turn;
      const reply = started.then(() => command(fleet, request));
      turn = started.then(() => Promise.race([reply.catch(() => {}), delay(TURN_MS, null, { ref: false })]));
      return reply;
    },
    /** Resolves once every command has had its turn. */
    sent: () => turn,

    async detail(unit: string): Promise<UnitDetail> {
      const detail = await query(fleet, { type: 'detail', unit });
      if (!detail) throw failed('There is no run any more.');
      return detail;
    },

    seen: (run: string) => readSeen(fleet.run(run)),
    see: (run: string, seen: Seen, unit: UnitView) => addSeen(fleet.run(run), seen, unit),
  };
}

/** A log or a transcript; of a huge one, the end. */
async function lastLinesOf(path: string, most = MOST_FILE_BYTES): Promise<string[]> {
  const file = await open(path);
  try {
    const { size } = await file.stat();
    const { buffer } = await file.read(Buffer.alloc(Math.min(size, most)), {
      position: Math.max(0, size - most),
    });
    const lines = plainText(new TextDecoder().decode(buffer)).trimEnd().split('\n');
    return size > most ? lines.with(0, `… the start is left out. All of it is in ${path}`) : lines;
  } finally {
    await file.close();
  }
}

async function diffOf(
  root: string,
  unit: UnitDetail,
  run: RunView,
  kind: Diff['against']['kind'],
): Promise<Diff> {
  const pinned = unit.state === 'building' || unit.state === 'stopped' ? null : unit.headSha;
  const sha = pinned ?? (await branchHead(root, unit.branch));
  if (!sha) throw failed(`${unit.id} has no commits to show: it is ${unit.state}.`);
  if (kind === 'reviewed') {
    const name = unit.lastReviewedSha;
    if (!name) throw failed(`No earlier head of ${unit.id} was reviewed.`);
    const patch = await diffBetween(root, { from: name, to: sha });
    return { sha, head: unit.headSha, against: { kind, name }, ...readPatch(patch) };
  }
  // Once it is merged, BASE has all of its work. It is shown against BASE as that stood just before.
  const before = unit.mergeCommit && ((await findCommit(root, `${unit.mergeCommit}^`)) ?? unit.startSha);
  const patch = await diffBetween(root, { from: before ?? run.baseSha, to: sha, mergeBase: true });
  return { sha, head: unit.headSha, against: { kind, name: run.base }, ...readPatch(patch) };
}
