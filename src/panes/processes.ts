import { setTimeout as sleep } from 'node:timers/promises';
import { type ProcessRow, type ProcessTable, processTable } from './process-table.ts';

/** The environment variable that says whose a process is. Its value is printable ASCII with no spaces. */
export const MARKER = 'PANEFLEET_MARKER';

/** A pid alone may come to mean another process; with its start time it never does. */
export type Root = { pid: number; startedAt: string };
export type Target = { marker: string; root?: Root };

type Options = {
  /** Runs between the first scan and the first kill, so that children which it orphans are still known. */
  gently?: (found: ProcessRow[]) => Promise<void>;
  table?: ProcessTable;
};

const GIVE_UP_MS = 4000;
const FEWEST_SCANS = 10;

/** Kills the root, its session, whatever carries the marker, and all their descendants. */
export async function endProcesses(target: Target, options: Options = {}): Promise<{ survivors: number[] }> {
  const { gently, table = processTable } = options;
  const find = finder(target, table);
  if (gently) await gently(await find());
  const deadline = performance.now() + GIVE_UP_MS;
  // One empty scan proves little: a process can fork and exit between the listing and the reading.
  for (let scans = 1, empty = 0; empty < 2; scans++) {
    const pids = (await find()).map((row) => row.pid);
    empty = pids.length === 0 ? empty + 1 : 0;
    if (empty > 0) continue;
    for (const pid of pids) signal(pid, 'SIGKILL');
    if (scans >= FEWEST_SCANS && performance.now() > deadline) return { survivors: pids };
    await sleep(Math.min(2 ** scans, 200));
  }
  return { survivors: [] };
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
function finder({ marker, root }: Target, table: ProcessTable): () => Promise<ProcessRow[]> {
  const entry = `\0${MARKER}=${marker}\0`;
  const known = new Map(root && table.isThisBoot(root.startedAt) ? [[root.pid, root.startedAt]] : []);
  return async () => {
    const rows = (await sharedScan(table)).filter((row) => row.pid !== process.pid && row.pid > 1);
    const followers = new Map<number, ProcessRow[]>();
    for (const row of rows) {
      // A reused pid is a stranger's, and so is the session of that number.
      if (known.get(row.pid) !== row.startedAt) known.delete(row.pid);
      if (`\0${row.environment}\0`.includes(entry)) known.set(row.pid, row.startedAt);
      for (const leader of new Set([row.parent, row.group, row.session])) {
        if (!followers.get(leader)?.push(row)) followers.set(leader, [row]);
      }
    }
    // Iterating a Map visits what is added on the way, so this reaches every generation.
    for (const pid of known.keys()) {
      for (const row of followers.get(pid) ?? []) known.set(row.pid, row.startedAt);
    }
    const live = new Map(rows.filter((row) => !row.zombie).map((row) => [row.pid, row]));
    return [...known.keys()].flatMap((pid) => live.get(pid) ?? []);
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
