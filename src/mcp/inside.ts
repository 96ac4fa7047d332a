import { textOf } from '../files/if-there.ts';
import { processTable } from '../panes/process-table.ts';
import type { FleetPaths } from '../storage/paths.ts';

/**
 * Whether a worker started this process. Its CLI starts every MCP server of its user, outside the sandbox, and
 * Codex hands them none of the pane's variables. So the fleet's tmux server is looked for among the ancestors too.
 */
export async function isInsideFleet(fleet: FleetPaths | null): Promise<boolean> {
  if (process.env.PANEFLEET && process.env.PANEFLEET_UNIT) return true;
  const record = fleet && textOf(fleet.server);
  if (!record) return false;
  const server = JSON.parse(record);
  for (let row = await processTable.one(process.ppid); row; row = await processTable.one(row.parent)) {
    if (row.pid === server.pid && row.startedAt === server.startedAt) return true;
    if (row.parent <= 1) break;
  }
  return false;
}
