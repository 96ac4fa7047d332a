import type { Command } from '../../core/commands.ts';
import { permit } from '../../core/coordinator/permit.ts';
import { refused } from '../../core/problem.ts';
import type { Run } from '../../core/state.ts';
import type { CommandMessage } from '../../protocol/messages.ts';
import type { Services } from '../context.ts';

/** Holds a coordinator to the table. A person's command passes. */
export function requirePermitted(
  { paths, settings }: Services,
  run: Run | undefined,
  { actor, cwd }: CommandMessage,
  command: Command,
): void {
  if (actor.kind !== 'coordinator') return;
  // A worker's CLI starts its user's MCP servers too, and may hand them none of the pane's variables.
  if (`${cwd}/`.startsWith(`${paths.checkouts('')}/`))
    throw refused(
      `This is the checkout of one of the fleet's own workers, who decide nothing.\nTo coordinate, start in ${paths.root}`,
    );
  permit(command, run, settings.hasConfig() ? settings.config().mcp.allow : []);
}

/** Whoever starts a run chooses these, and may not have been the one who saved them. */
export function aboutPowers({ settings }: Pick<Services, 'settings'>): string[] {
  const { allow } = settings.config().mcp;
  return allow.length > 0 ? [`By mcp.allow, a coordinating agent may also: ${allow.join(', ')}.`] : [];
}
