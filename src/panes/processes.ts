import { setTimeout as sleep } from 'node:timers/promises';
import { handOver, type SharedServer, sharedServers } from './guests.ts';
import { stampOf } from './marks.ts';
import { type ProcessRow, type ProcessTable, processTable } from './process-table.ts';

/** The environment variable that says whose a process is. Its value is printable ASCII with no spaces. */
export const MARKER = 'PANEFLEET_MARKER';

/** A pid alone may come to mean another process; with its start time it never does. */
export type Root = { pid: number; startedAt: string };
export type Target = { marker: string; root?: Root };

/** `doubtful` are orphans that began after the root and show no marks: whose they are, nothing can tell. */
export type Ended = { survivors: number[]; doubtful?: number[] };

type Scan = { found: ProcessRow[]; shared: SharedServer[]; doubtful: number[] };

type Options = {
  /** Runs between the first scan and the first kill, so that children which it orphans are still known. */
  gently?: (found: ProcessRow[]) => Promise<void>;
  table?: ProcessTable;
};

const GIVE_UP_MS = 4000;
const FEWEST_SCANS = 10;

/** Kills the root, its session, whatever carries the marker, and all their descendants; but no guest of theirs. */
export async function endProcesses(target: Target, options: Options = {}): Promise<Ended> {
  const { gently, table = processTable } = options;
  const find = finder(target, table);
  if (gently) await gently((await find()).found);
  const deadline = performance.now() + GIVE_UP_MS;
  for (let scans = 1, empty = 0; ; scans++) {
    const { found, shared, doubtful } = await find();
    const pids = found.map((row) => row.pid);
    empty = pids.length === 0 ? empty + 1 : 0;
    // One empty scan proves little: a process can fork and exit between the listing and the reading.
    if (empty === 1) continue;
    if (empty > 1) {
      await Promise.allSettled(shared.map(handOver));
      return { survivors: [], ...(doubtful.length > 0 && { doubtful }) };
    }
    for (const pid of pids) signal(pid, 'SIGKILL');
    if (scans >= FEWEST_SCANS && performance.now() > deadline) return { survivors: pids };
    await sleep(Math.min(2 ** scans, 200));
  }
}

/** What tells this process from a later one with the same pid. Undefined once it has gone. */
export async function startTimeOf(pid: number): Promise<string | undefined> {
  return (await processTable.one(pid))?.startedAt;
}

export async function isRunning(root: Root): Promise<boolean> {
  const row = await processTable.one(root.pid);
  return row?.startedAt === root.startedAt && !row.zombie;
}

/** A process that has gone needs no signal, and one that we may not signal shows up in the next scan. */
export function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name);
  } catch {}
}

/** Each call scans and returns the target's live processes, root first. What was once found stays known. */
function finder({ marker, root }: Target, table: ProcessTable): () => Promise<Scan> {
  const stamp = stampOf(marker);
  const entry = `\0${MARKER}=${marker}\0`;
  const known = new Map(root && table.isThisBoot(root.startedAt) ? [[root.pid, root.startedAt]] : []);
  return async () => {
    const rows = (await sharedScan(table)).filter((row) => row.pid !== process.pid && row.pid > 1);
    const followers = new Map<number, ProcessRow[]>();
    for (const row of rows) {
      // A reused pid is a stranger's, and so is the session of that number.
      if (known.get(row.pid) !== row.startedAt) known.delete(row.pid);
      if (row.stamp === stamp || `\0${row.environment}\0`.includes(entry)) known.set(row.pid, row.startedAt);
      for (const leader of new Set([row.parent, row.group, row.session])) {
        if (!followers.get(leader)?.push(row)) followers.set(leader, [row]);
      }
    }
    // Iterating a Map visits what is added on the way, so this reaches every generation.
    for (const pid of known.keys()) {
      for (const row of followers.get(pid) ?? []) known.set(row.pid, row.startedAt);
    }
    const live = new Map(rows.filter((row) => !row.zombie).map((row) => [row.pid, row]));
    const all = [...known.keys()].flatMap((pid) => live.get(pid) ?? []);
    const shared = sharedServers(all);
    const spared = new Set(shared.flatMap(({ pids }) => pids));
    // Only `ps` gives opaque rows, and its times sort as text.
    const isLate = (row: ProcessRow) => root?.startedAt && row.startedAt >= root.startedAt;
    const doubtful = [...live.values()].filter(
      (row) => row.isOpaque && row.parent === 1 && isLate(row) && !known.has(row.pid),
    );
    return {
      found: all.filter(({ pid }) => !spared.has(pid)),
      shared,
      doubtful: doubtful.map(({ pid }) => pid),
    };
  };
}

const nextScans = new Map<ProcessTable, Promise<ProcessRow[]>>();

/** Callers that ask at about the same time share a scan, which always begins after they asked. */
function sharedScan(table: ProcessTable): Promise<ProcessRow[]> {
  const scan =
    nextScans.get(table) ??
    sleep(1).then(() => {
      nextScans.delete(table);
      return table.all();
    });
  nextScans.set(table, scan);
  return scan;
}
