import { setTimeout as delay } from 'node:timers/promises';
import type { RawCommand } from '../../core/commands.ts';
import { failed } from '../../core/problem.ts';
import type { Rehearsal } from '../../core/rehearsal.ts';
import type { RunView, UnitDetail, UnitView } from '../../core/view/types.ts';
import { BUILT_IN_AGENTS } from '../../core/words.ts';
import { command } from '../../protocol/client.ts';
import type { Reply } from '../../protocol/messages.ts';
import { reachSupervisor } from '../../protocol/start.ts';
import { lastLooked, markLooked } from '../../storage/looked.ts';
import type { FleetPaths } from '../../storage/paths.ts';
import { type Lend, openEditor } from '../../trying/editor.ts';
import { attachProgram, paneToEnter, type Shown } from '../../trying/enter.ts';
import { openShell } from '../../trying/shell.ts';
import { diffData } from '../diff/data.ts';
import { followOutputs, lastLinesOf, ledgerLines, promptOf, withExcerpt } from './files.ts';
import { sizeOf, watchLead } from './git.ts';
import type { Reach } from './reach.ts';
import { addSeen, readSeen, type Seen } from './seen.ts';

export type Data = ReturnType<typeof dataOf>;

/** A command waits for a quick one before it, and this long for any other: a `sync` holds nothing up. */
const PATIENCE_MS = 1000;
const QUICK: RawCommand['type'][] = ['add', 'wip', 'autopilot'];

const briefly = (work: Promise<unknown>): Promise<unknown> =>
  Promise.race([work, delay(PATIENCE_MS, null, { ref: false })]);

/** Everything that the dashboard reads from the fleet or asks of it. */
export function dataOf(fleet: FleetPaths, { query, subscribe, origin }: Reach) {
  let lastSent: Promise<unknown> = Promise.resolve();

  async function detail(unit: string): Promise<UnitDetail> {
    const found = await query({ type: 'detail', unit });
    if (!found) throw failed('There is no run any more.');
    return found;
  }

  return {
    detail,
    load: (unit: string) => detail(unit).then(withExcerpt),
    subscribe,
    wakeSupervisor: async () => void (await reachSupervisor(fleet)).destroy(),
    timeline: () => query({ type: 'timeline' }),
    digest: (since: number) => query({ type: 'digest', since }),
    refusal: (rehearsal: Rehearsal) => query({ type: 'refusal', ...rehearsal }),
    size: (unit: UnitView, head: string, run: RunView) => sizeOf(fleet.root, unit, head, run),
    watchLead: (branch: string, base: string, tell: (commits: number) => void) =>
      watchLead(fleet, branch, base, tell),
    followOutputs,
    followLedger: ledgerLines,
    attachProgram: (pane: Shown) => attachProgram(fleet, pane),
    paneToEnter: (unit: string) => paneToEnter(fleet, unit, undefined, origin),
    openShell: (unit: UnitView) => openShell(fleet, unit),
    openEditor: (unit: UnitView, lend: Lend, files: string[]) => openEditor(fleet, unit, lend, files),
    agents: () => agentNames(fleet.home),
    prompt: promptOf,
    lines: lastLinesOf,
    diff: diffData(fleet),

    /** Commands arrive in the order of their keys. */
    command(asked: RawCommand): Promise<Reply> {
      const started = lastSent;
      const reply = started.then(() => command(fleet, asked, origin));
      const answered = reply.catch(() => {});
      lastSent = QUICK.includes(asked.type) ? answered : started.then(() => briefly(answered));
      return reply;
    },
    /** Gives the commands that were asked for a moment to be answered. */
    sent: () => briefly(lastSent),

    lastLooked: (run: string) => lastLooked(fleet.run(run)),
    markLooked: (run: string, at: number) => markLooked(fleet.run(run), at),
    seen: (run: string) => readSeen(fleet.run(run)),
    see: (run: string, seen: Seen, unit: UnitView) => addSeen(fleet.run(run), seen, unit),
  };
}

/** A broken config is in the inbox already, and does not stand in the way of the form. */
async function agentNames(root: string): Promise<string[]> {
  const own = await import('../../config/read.ts')
    .then(({ readConfig }) => Object.keys(readConfig(root).agents))
    .catch(() => []);
  return [...new Set([...own, ...BUILT_IN_AGENTS])];
}
