import { mayDecide } from '../core/coordinator/decidable.ts';
import type { Power } from '../core/coordinator/powers.ts';
import type { Attention, FleetView, UnitDetail, UnitView } from '../core/view/types.ts';
import { storedChoice } from '../storage/choice.ts';
import type { FleetPaths } from '../storage/paths.ts';
import { shortened } from './result.ts';

// What a model is shown of the fleet. Outside `untrustedWorkerText` there are only ids, numbers and our own words.

export const MOST_ITEMS = 15;

export const allowedIn = (fleet: FleetPaths): Power[] => storedChoice(fleet)?.config.mcp.allow ?? [];

/** The first of a list, and how many were left out. */
export const few = <Item>(name: string, items: Item[], most: number, row: (item: Item) => unknown) => ({
  [name]: items.slice(0, most).map(row),
  ...(items.length > most && { [`${name}LeftOut`]: items.length - most }),
});

export function countsOf(units: UnitView[]): Record<string, number> {
  const counts: Record<string, number> = {};
  for (const { state } of units) counts[state] = (counts[state] ?? 0) + 1;
  return counts;
}

/** A title may be a planner's, or that of a stranger's issue. */
export const unitRow = ({ id, state, headSha, unchecked, after, title, park, note }: UnitView) => ({
  id,
  state,
  head: headSha?.slice(0, 12),
  unchecked: unchecked || undefined,
  ...few('after', after, 5, String),
  untrustedWorkerText: { title: shortened(title, 80), note: shortened(park?.why ?? note, 160) },
});

export const attentionRow = (item: Attention, view: FleetView, allowed: Power[], most = 400) => ({
  kind: item.kind,
  unit: item.unit,
  ...few('sameFor', item.units?.slice(1) ?? [], 5, String),
  incident: item.incident,
  forPerson: !mayDecide(item, view, allowed) || undefined,
  untrustedWorkerText: {
    text: shortened(item.whole ?? item.text, most),
    ...few('options', item.options ?? [], 6, (option) => shortened(option, 80)),
    refusal: item.refusal && { what: item.refusal.what, name: shortened(item.refusal.name, 200) },
  },
});

export function detailOf(unit: UnitDetail, view: FleetView) {
  const { untrustedWorkerText, ...row } = unitRow(unit);
  const panes = view.panes.filter((pane) => pane.unit === unit.id);
  return {
    ...row,
    branch: unit.branch,
    startSha: unit.startSha,
    round: unit.round,
    version: unit.version,
    parked: unit.park?.class,
    usd: unit.usage.usd,
    verified: unit.evidence && { commits: unit.evidence.commits, checks: unit.evidence.checks },
    pull: unit.github.pull,
    panes: panes.map(({ key, activity, dialog }) => ({
      attempt: key,
      activity,
      fingerprint: dialog?.fingerprint,
    })),
    untrustedWorkerText: {
      ...untrustedWorkerText,
      summary: shortened(unit.summary, 800),
      answer: shortened(unit.research, 4000),
      ...few('proposed', unit.proposal?.plan.tasks ?? [], 30, ({ id, title, after = [] }) =>
        shortened(`${id}: ${title}${after.length > 0 ? ` (after ${after.join(', ')})` : ''}`, 200),
      ),
      ...few(
        'criteria',
        unit.criteria,
        12,
        ({ id, status, text }) => `${id} ${status}: ${shortened(text, 160)}`,
      ),
      ...few('findings', unit.findings, 8, (finding) => shortened(finding, 400)),
      ...few('drafts', unit.github.drafts, 3, ({ key, text }) => ({ key, text: shortened(text, 800) })),
      ...few(
        'dialogOptions',
        panes.flatMap(({ dialog }) => dialog?.options ?? []),
        9,
        (option) => shortened(option, 80),
      ),
    },
  };
}
