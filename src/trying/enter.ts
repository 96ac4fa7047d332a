import { setTimeout as sleep } from 'node:timers/promises';
import { badInput, failed, Problem } from '../core/problem.ts';
import type { FleetView, PaneView } from '../core/view/types.ts';
import { attachCommand } from '../panes/attach.ts';
import { command, type Origin, query } from '../protocol/client.ts';
import { mendServer } from '../protocol/server-record.ts';
import type { FleetPaths } from '../storage/paths.ts';

const LOOK_EVERY_MS = 100;

/**
 * A unit's pane to attach to; of several, the one that waits for a person. A unit whose builder has finished is
 * reopened in the same conversation. It waits for a pane that is on its way, but not for a slot.
 */
export async function paneToEnter(
  fleet: FleetPaths,
  id: string,
  onWait?: () => void,
  origin?: Origin,
): Promise<PaneView> {
  const first = await livePane(fleet, id, onWait);
  if (first) return first;
  const unit = await query(fleet, { type: 'detail', unit: id });
  const noPane = (why: string): Problem => failed(`${id} has no live pane: it is ${unit?.state}.\n${why}`);
  const toPeek = `For what its last pane showed: panefleet peek ${id}`;
  if (unit?.reply !== 'continue') throw noPane(toPeek);

  const reply = await command(fleet, { type: 'reopen', unit: id }, origin).catch((error) => {
    throw error instanceof Problem && error.status === 3 ? noPane(error.message) : error;
  });
  if (reply.status !== 0) throw new Problem(reply.status, reply.message);
  const reopened = await livePane(fleet, id, onWait);
  if (reopened) return reopened;
  throw failed(`The builder of ${id} ended as soon as it was reopened.\n${toPeek}`);
}

/** An agent's pane, or a dev server's. */
export type Shown = Pick<PaneView, 'unit' | 'marker' | 'host'>;

/** What to run on the person's terminal to show a pane. */
export async function attachProgram(fleet: FleetPaths, { unit, marker, host }: Shown) {
  if (host) {
    const { programOnHost } = await import('./on-host.ts');
    return { ...(await programOnHost(fleet, unit, { for: 'pane', marker })), isEstranged: false };
  }
  const server = await mendServer(fleet);
  return { ...attachCommand(fleet.tmuxSocket, marker), isEstranged: Boolean(server?.isEstranged) };
}

async function livePane(fleet: FleetPaths, id: string, onWait?: () => void): Promise<PaneView | undefined> {
  for (let looks = 0; ; looks++) {
    const view = await query(fleet, { type: 'status' });
    if (!view) throw badInput('This repository has no run yet.\nTo begin: panefleet do TEXT');
    const panes = view.panes.filter(({ unit }) => unit === id);
    const open = panes.filter((pane) => pane.id !== null && (!isClosing(pane) || isLeftAlone(view, pane)));
    if (open.length > 0 || panes.length === 0)
      return open.find(({ activity }) => activity === 'needs-input') ?? open[0];
    if (view.run.supervisorPid === null)
      throw failed(`No supervisor is preparing the checkout of ${id}.\nTo start one: panefleet resume`);
    if (looks === 5) onWait?.();
    await sleep(LOOK_EVERY_MS);
  }
}

const isClosing = ({ reason }: PaneView): boolean => reason.startsWith('closing');

/** A closure that nobody carries out, or that has taken this long, is not waited for. */
const isLeftAlone = ({ run }: FleetView, { since }: PaneView): boolean =>
  run.supervisorPid === null || Date.now() - since > 10_000;
