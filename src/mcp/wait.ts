import * as z from 'zod';
import { queryRun } from '../cli/fleet.ts';
import { hasReached, whyNever } from '../cli/reached.ts';
import { within } from '../cli/waiting/patience.ts';
import { badInput, failed } from '../core/problem.ts';
import { UNIT_STATES } from '../core/unit/states.ts';
import { isAbout } from '../core/view/about.ts';
import type { FleetView } from '../core/view/types.ts';
import { allowedIn, attentionRow, countsOf, few, MOST_ITEMS, unitRow } from './rows.ts';
import { type Answer, MOST_SECONDS, type Tool, tool } from './tool.ts';

const input = z.object({
  unit: z.string().optional(),
  for: z.enum(UNIT_STATES).optional(),
  any: z.boolean().optional(),
  timeout: z.number().min(0).optional(),
});

/** It tells each thing once, so that a loop on it does not spin on what is left for a person. */
export function waitTool(): Tool {
  let told = new Set<string>();

  return tool({
    name: 'wait',
    description: `Waits until something new needs attention or the fleet comes to rest; with unit and for, until that unit reaches that state or needs attention. Returns after ${MOST_SECONDS} s or timeout at the latest: then call it again.`,
    input,
    readOnly: true,
    async call({ unit: id, for: wanted, timeout = MOST_SECONDS }, { fleet, signal }) {
      if ((id === undefined) !== (wanted === undefined))
        throw badInput('Give both unit and for, or neither.');
      if (id !== undefined) await queryRun(fleet, { type: 'detail', unit: id });
      let latest = await queryRun(fleet, { type: 'status' });
      const unitIn = (view: FleetView) => view.units.find((unit) => unit.id === id);

      function judge(view: FleetView): Answer | false {
        latest = view;
        if (!wanted) return news(view);
        const unit = unitIn(view);
        if (!unit) throw failed(`${id} was dropped, so it will not be ${wanted}.`);
        if (hasReached(unit, wanted)) return { reached: true };
        const never = whyNever(unit, wanted);
        if (never) throw failed(never);
        return news(view);
      }

      function news(view: FleetView): Answer | false {
        signal.throwIfAborted();
        // Another rest is one in which the units stand elsewhere.
        const rest = view.run.settled
          ? `rest ${view.units.reduce((last, { since }) => Math.max(last, since), 0)}`
          : '';
        const waiting = [rest, ...view.attention.map(({ key }) => key)];
        told = new Set(waiting.filter((key) => told.has(key)));
        const fresh = view.attention.filter((item) => !told.has(item.key) && (!id || isAbout(item, id)));
        if (fresh.length === 0 && (!rest || told.has(rest))) return false;
        told.add(rest);
        for (const { key } of fresh.slice(0, MOST_ITEMS)) told.add(key);
        const allowed = allowedIn(fleet);
        return few('attention', fresh, MOST_ITEMS, (item) => attentionRow(item, view, allowed));
      }

      const patience = { seconds: Math.min(timeout, MOST_SECONDS), signal };
      const found = judge(latest) || (await within(patience, fleet, judge));
      const unit = unitIn(latest);
      return {
        ...(found ?? { timedOut: true }),
        unit: unit && unitRow(unit),
        counts: countsOf(latest.units),
        needingAttention: latest.attention.length,
        ...(latest.run.settled && {
          atRest: 'Nothing goes on by itself. Act, or tell your user what is left.',
        }),
      };
    },
  });
}
