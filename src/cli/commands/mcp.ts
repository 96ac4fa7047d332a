import { join } from 'node:path';
import type { Command } from 'commander';
import { loadBundle } from '../../files/bundles/load.ts';
import type * as Mcp from '../../mcp/main.ts';
import { define } from '../define.ts';
import { currentFleet } from '../fleet.ts';

export function registerMcp(program: Command): void {
  define(program, 'mcp', 'Serves the fleet over stdio to a coordinating agent, as MCP tools.', [
    'mcp',
  ]).action(() => loadBundle<typeof Mcp>(join(import.meta.dirname, 'mcp.cjs')).serve(currentFleet));
}
