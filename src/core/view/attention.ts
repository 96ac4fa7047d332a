import { describeRefusal } from '../allowances.ts';
import { deliveryOf } from '../delivery/delivery.ts';
import { githubAttention } from '../delivery/view.ts';
import { proposalWords } from '../goals/view.ts';
import { isUnreachable } from '../hosts/lookup.ts';
import { hostAttention } from '../hosts/view.ts';
import { headOf, unitOf } from '../lookup.ts';
import { whyMergesWait } from '../queue/order.ts';
import type { Park } from '../records.ts';
import { refusalsBehind } from '../rules/allowing.ts';
import { isUntouched } from '../rules/conversations.ts';
import { whyBudgetIsSpent } from '../rules/money.ts';
import { asksForGoAhead, withOptions } from '../rules/questions.ts';
import { isParkedUnjudged } from '../rules/reviews.ts';
import { firstLine } from '../rules/routing.ts';
import { needsPerson } from '../rules/stalls.ts';
import type { Run, Unit } from '../state.ts';
import { oneLine, plainText, shortSha } from '../text.ts';
import { awaits } from '../unit/states.ts';
import { awaitsApproval } from '../unit/verdicts.ts';
import type { Attention, PaneView, Surroundings } from './types.ts';

type Need = [kind: Attention['kind'], text: string, more?: Partial<Attention>];

const LINE = 600;

/** What needs a person, longest waiting first. */
export function attentionOf(run: Run, panes: PaneView[], around: Surroundings): Attention[] {
  const items: Attention[] = [...githubAttention(run), ...hostAttention(run)];
  const add = (need: Need | null, about: string, more: Omit<Attention, 'key' | 'kind' | 'text'>) => {
    if (!need) return;
    const [kind, whole, own] = need;
    const text = oneLine(whole, LINE);
    items.push({
      key: `${kind} ${about}`,
      kind,
      text,
      ...(text !== whole && { whole: plainText(whole) }),
      ...own,
      ...more,
    });
  };
  for (const pane of panes) {
    const since = pane.quietSince ?? pane.since;
    add(paneNeed(run, pane), `${pane.key} ${since}`, { unit: pane.unit, attempt: pane.key, since });
  }
  // Units that wait for the same thing are one item.
  const alike = new Map<string, Attention | undefined>();
  for (const unit of run.units.values()) {
    for (const [cause, need] of unitNeeds(run, unit, around)) {
      const first = cause && alike.get(cause);
      if (first) first.units = [...(first.units ?? [first.unit ?? '']), unit.id];
      else
        add(need, `${unit.id} ${unit.seq}${need[2]?.refusal ? ` ${cause}` : ''}`, {
          unit: unit.id,
          since: unit.since,
        });
      if (cause && !first) alike.set(cause, items.at(-1));
    }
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
  if (!attempt || attempt.end || isUnreachable(run, attempt)) return null;
  const { asked } = attempt;
  if (attempt.stall?.kind === 'dialog' && asked?.via !== 'tool')
    return ['dialog', pane.dialog?.question || attempt.stall.detail];
  if (asked) return question({ ...asked, plan: asksForGoAhead(unitOf(run, attempt.unit), attempt) });
  if (attempt.attached || isUntouched(attempt)) return null;
  if (attempt.stall && (needsPerson(attempt) || attempt.stall.kind === 'errored'))
    return ['stalled', attempt.stall.detail];
  return pane.quietSince === null
    ? null
    : ['quiet', `its ${pane.role} has printed nothing for longer than limits.quietMinutes`];
}

function question({
  questions = [],
  options = [],
  plan,
}: Pick<Park, 'questions' | 'options' | 'plan'>): Need {
  const whole = plainText(questions.join('\n\n'));
  return [
    plan ? 'plan' : 'question',
    withOptions(questions, options),
    { whole, ...(options.length > 0 && { options }) },
  ];
}

/** Each with its cause, where other units may have the same. */
function unitNeeds(run: Run, unit: Unit, around: Surroundings): [cause: string | null, need: Need][] {
  const refusals = refusalsBehind(unit).map(({ what, name }): [string, Need] => {
    const asked = `it was refused: ${describeRefusal({ what, name })}`;
    return [
      `${what} ${name}`,
      ['refusal', asked, { refusal: { what, name }, whole: plainText(`${asked}\n\n${unit.park?.why}`) }],
    ];
  });
  const need = refusals.length === 0 && unitNeed(run, unit);
  if (!need) return refusals;
  const [kind, text] = need;
  if (!unit.lastError || unit.attempts.at(-1)?.end?.kind !== 'died') return [[null, need]];
  return [
    [`${kind} ${unit.lastError}`, [kind, text, unit.errorLog ? { log: around.stored(unit.errorLog) } : {}]],
  ];
}

function unitNeed(run: Run, unit: Unit): Need | null {
  const { park, state } = unit;
  if (park) {
    if (park.class !== 'needs-human' || park.dependency) return null;
    if (park.questions) return question(park);
    if (isParkedUnjudged(unit)) {
      const advice = `If its work is at fault: panefleet reject ${unit.id} --finding TEXT`;
      return ['parked', `${oneLine(park.why, 450)} · ${advice}`];
    }
    return [park.spent ? 'budget' : 'parked', park.why];
  }
  if (unit.question && awaits(unit, 'builder') && state !== 'held') return question(unit.question);
  if (state === 'answered') return unit.research?.read === false ? ['answer', unit.research.text] : null;
  if (state === 'proposed') return ['proposal', proposalWords(unit)];
  if (state === 'unplanned') return unit.rest === 'closed' ? null : ['stopped', 'it has no planner'];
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
