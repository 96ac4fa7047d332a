import { deliveryOf } from '../delivery/delivery.ts';
import { githubAttention } from '../delivery/view.ts';
import { headOf } from '../lookup.ts';
import { whyMergesWait } from '../queue/order.ts';
import { whyBudgetIsSpent } from '../rules/limits.ts';
import { awaitsApproval, isParkedUnjudged } from '../rules/reviews.ts';
import { firstLine } from '../rules/routing.ts';
import { needsPerson } from '../rules/stalls.ts';
import type { Run, Unit } from '../state.ts';
import { oneLine, shortSha } from '../text.ts';
import type { Attention, PaneView } from './types.ts';

type Need = [kind: Attention['kind'], text: string];

/** What needs a person, longest waiting first. */
export function attentionOf(run: Run, panes: PaneView[]): Attention[] {
  const items: Attention[] = githubAttention(run);
  const add = (need: Need | null, about: string, more: Omit<Attention, 'key' | 'kind' | 'text'>) => {
    if (need) items.push({ key: `${need[0]} ${about}`, kind: need[0], text: oneLine(need[1], 600), ...more });
  };
  for (const pane of panes) {
    const since = pane.quietSince ?? pane.since;
    add(paneNeed(run, pane), `${pane.key} ${since}`, { unit: pane.unit, attempt: pane.key, since });
  }
  for (const unit of run.units.values()) {
    add(unitNeed(run, unit), `${unit.id} ${unit.seq}`, { unit: unit.id, since: unit.since });
  }
  for (const { id, unit, text, at } of run.incidents)
    add(['incident', text], String(id), { unit, incident: id, since: at });
  const obstacles = {
    config: run.configError,
    header: run.capError && `dispatch is held, because the ledger's header cannot be read: ${run.capError}`,
    checkout: run.baseCheckedOut && `merges wait: ${whyMergesWait(run)}`,
    budget: whyBudgetIsSpent(run),
  };
  for (const [about, text] of Object.entries(obstacles)) {
    const kind = about === 'config' && run.configChange ? 'trust' : 'setup';
    add(text ? [kind, text] : null, about, { unit: null, since: run.obstructedAt });
  }
  return items.sort((a, b) => a.since - b.since);
}

function paneNeed(run: Run, pane: PaneView): Need | null {
  const attempt = run.live.get(pane.key);
  if (!attempt || attempt.end) return null;
  if (attempt.stall?.kind === 'dialog') return ['dialog', pane.dialog?.question || attempt.stall.detail];
  if (attempt.asked) return ['question', attempt.asked.questions.join(' / ')];
  if (attempt.stall && (needsPerson(attempt) || attempt.stall.kind === 'errored'))
    return ['stalled', attempt.stall.detail];
  return pane.quietSince === null
    ? null
    : ['quiet', `its ${pane.role} has printed nothing for longer than limits.quietMinutes`];
}

function unitNeed(run: Run, unit: Unit): Need | null {
  const { park, state } = unit;
  if (park) {
    if (park.class !== 'needs-human' || park.dependency) return null;
    if (park.questions) return ['question', park.questions.join(' / ')];
    if (isParkedUnjudged(unit)) {
      const advice = `If its work is at fault: panefleet reject ${unit.id} --finding TEXT`;
      return ['parked', `${oneLine(park.why, 450)} · ${advice}`];
    }
    return [park.spent ? 'budget' : 'parked', park.why];
  }
  const head = () => shortSha(headOf(unit));
  const merge = state === 'reviewed' && deliveryOf(run).mergeNeed(run, unit);
  if (merge) return ['merge', merge];
  if (awaitsApproval(unit) || (state === 'built' && run.policy.reviewers.length === 0)) {
    const kept = unit.evidence?.protected;
    return [
      'approval',
      `${head()} awaits your approval${kept ? `, and changes the protected ${kept.join(', ')}` : ''}`,
    ];
  }
  if (run.autopilot || unit.rest === 'closed') return null;
  if (state === 'built') return ['approval', `${head()} awaits review`];

  if (state === 'stopped') return ['stopped', unit.attempts.at(-1)?.end?.why ?? 'it has no builder'];
  return state === 'rejected'
    ? ['stopped', `awaits a repair: ${unit.findings.map(firstLine).join('; ')}`]
    : null;
}
