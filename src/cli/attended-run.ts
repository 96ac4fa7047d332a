import { failed } from '../core/problem.ts';
import { counted, oneLine } from '../core/text.ts';
import { isFinished } from '../core/unit/states.ts';
import type { FleetView, UnitView } from '../core/view/types.ts';
import { followLedger } from '../ledger/follow.ts';
import { command, query } from '../protocol/client.ts';
import type { FleetPaths } from '../storage/paths.ts';
import { currentFleet } from './fleet.ts';
import { followUntil } from './follow.ts';
import { type JsonOption, print, printJson, printLines, warn } from './output.ts';
import { showReply } from './send-command.ts';
import { attentionLines } from './wording/attention.ts';

/** A supervisor that crashes is back within a second or two. */
const ABSENCE_MS = 30_000;

/** Turns autopilot on and stays with it, printing the ledger, until it can go no further. */
export async function runAttended({ json }: JsonOption): Promise<void> {
  const fleet = await currentFleet();
  const before = await query(fleet, { type: 'status' });
  // Followed from before the command, whose first dispatches are written before it returns.
  const progress = before && !json ? followLedger(before.run.ledger, { last: 0, onLines: printLines }) : null;
  process.on('SIGINT', () => {
    warn('Autopilot is still on. To turn it off: panefleet pause');
    process.exit(130);
  });

  let view: FleetView;
  try {
    const reply = await command(fleet, { type: 'autopilot', on: true });
    if (reply.status === 1) return showReply(reply, { json });
    view = await untilSettled(fleet);
  } finally {
    await progress?.close();
  }

  if (json) printJson(view);
  const unfinished = view.units.filter((unit) => !isFinished(unit));
  if (unfinished.length > 0) {
    warn(whatIsLeft(view, unfinished));
    process.exitCode = 3;
  } else if (!json) print(allDone(view));
}

function untilSettled(fleet: FleetPaths): Promise<FleetView> {
  const gone = new AbortController();
  const giveUp = (): void =>
    gone.abort(
      failed(`The supervisor ended and has not come back. Its log: ${fleet.log}\nTo go on: panefleet resume`),
    );
  let absence: NodeJS.Timeout | undefined;
  return followUntil(
    fleet,
    (view) => {
      const isLive = view.run.supervisorPid !== null;
      clearTimeout(absence);
      if (!isLive) absence = setTimeout(giveUp, ABSENCE_MS).unref();
      return (!view.run.autopilot || (isLive && view.run.settled)) && view;
    },
    gone.signal,
  );
}

function allDone({ run, units }: FleetView): string {
  if (units.length === 0) return 'There are no units. To add one: panefleet add ID --prompt TEXT';
  const unchecked = units.filter((unit) => unit.unchecked).length;
  const ends = [...new Set(units.map((unit) => unit.state))].join(' or ');
  return `${run.outcome ?? 'Done'}: ${counted(units.length, 'unit')} ${ends}${unchecked > 0 ? `, ${unchecked} unchecked` : ''}. For the evidence: panefleet report`;
}

function whatIsLeft(view: FleetView, unfinished: UnitView[]): string {
  const cause = view.run.autopilot ? 'Nothing can advance without a person' : 'Autopilot was turned off';
  const pointedOut = new Set(view.attention.flatMap((item) => item.units ?? item.unit));
  const others = unfinished
    .filter((unit) => !pointedOut.has(unit.id))
    .map(({ id, state, park, note }) =>
      oneLine(
        `${id}: ${park ? `parked (${park.class}): ${park.why}` : [state, note].filter(Boolean).join(', ')}`,
      ),
    );
  return [
    `${view.run.outcome ?? cause}: ${unfinished.length} of ${counted(view.units.length, 'unit')} not merged or delivered.`,
    ...[...attentionLines(view), ...others].map((line) => `  ${line}`),
  ].join('\n');
}
