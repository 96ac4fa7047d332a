import type { Command } from 'commander';
import { counted } from '../../core/text.ts';
import type { UnitState } from '../../core/unit/states.ts';
import type { FleetView } from '../../core/view/types.ts';
import { query } from '../../protocol/client.ts';
import { defineReporting } from '../define.ts';
import { currentFleet } from '../fleet.ts';
import { type JsonOption, print } from '../output.ts';
import { sendCommand } from '../send-command.ts';

// biome-ignore format: those with nothing to go on with share a line
const PLANS: Record<UnitState, string | null> = {
  triaging: 'triage goes on',
  held: 'each starts when it can',
  building: 'a live pane is adopted; otherwise the builder starts again in its worktree',
  stopped: 'what a stop or a reboot interrupted starts again; what died or was closed waits for respawn',
  verifying: 'verification goes on',
  reviewing: 'review goes on',
  checking: 'the pull request is watched again',
  merging: 'the merge goes on',
  planning: 'planning goes on',
  unplanned: 'what a stop interrupted is planned again; what was closed waits for respawn',
  proposed: null, accepted: null, declined: null,
  queued: null, built: null, reviewed: null, rejected: null, merged: null, delivered: null, answered: null, parked: null,
};

export function registerResume(program: Command): void {
  defineReporting(
    program,
    'resume',
    'Says what it finds, then picks the run up again after a stop or a reboot.',
    ['resume'],
  ).action(async (options: JsonOption) => {
    const view = options.json ? null : await query(await currentFleet(), { type: 'status' });
    if (view) print(findings(view));
    await sendCommand({ type: 'resume' }, options);
  });
}

function findings({ run, units, panes }: FleetView): string {
  const supervisor =
    run.supervisorPid === null ? 'No supervisor runs; one is started now.' : 'Its supervisor is running.';
  const plans = Object.entries(PLANS).flatMap(([state, plan]) => {
    const ids = units.filter((unit) => unit.state === state).map((unit) => unit.id);
    return plan && ids.length > 0 ? `  ${state} (${ids.join(', ')}): ${plan}` : [];
  });
  return [
    `Found run ${run.id}, with ${counted(units.length, 'unit')} and ${counted(panes.length, 'pane')} on record. ${supervisor}`,
    ...(plans.length > 0 ? plans : ['  No unit is under way.']),
  ].join('\n');
}
