import { setTimeout as sleep } from 'node:timers/promises';
import { agentNames } from '../../agents/resolve.ts';
import { modeOf } from '../../core/delivery/modes.ts';
import { idsOf } from '../../core/goals/check.ts';
import { branchOf, unitOf } from '../../core/lookup.ts';
import { continuation } from '../../core/prompts/builder.ts';
import { plannerContinuation } from '../../core/prompts/planner.ts';
import { converses, writes } from '../../core/roles.ts';
import type { Attempt, Run, Unit } from '../../core/state.ts';
import type { Brief } from '../../protocol/attempt-folder.ts';
import { refOf, settingOf } from '../context.ts';
import { sendNamed } from '../hosts/named-commits.ts';
import { jobOf } from '../hosts/site.ts';
import { prepareCheckout } from './checkout.ts';
import type { Performer } from './close.ts';
import { composePrompt } from './prompt.ts';

/** Starts an attempt's pane. If it is called off halfway, the closure that follows finds all of it by its marker. */
export async function launchAttempt(job: Performer, attempt: Attempt): Promise<void> {
  const { sites, store, signal, workers } = job;
  const { key, role, agent, host } = attempt;
  const wish = { signal, ...(writes(attempt) && { unit: attempt.unit }) };
  const workplace = await sites.of(host).start(jobOf(store.run.id, key), wish);
  const context = { ...job, workplace };
  const setting = settingOf(context, attempt.unit);
  await workplace.requireReady(agent, setting);
  const checkout = await prepareCheckout(context, attempt, setting);
  const prompt = await composePrompt(context, attempt, checkout);
  signal.throwIfAborted();

  const unit = unitOf(store.run, attempt.unit);
  const brief = {
    unit: unit.id,
    role,
    attempt: attempt.n,
    checkout,
    branch: writes(attempt) ? branchOf(unit) : null,
    startSha: unit.startSha ?? store.run.baseSha,
    criteria: unit.task.criteria.map(({ id }) => id),
    kind: writes(attempt) && unit.task.kind !== 'goal' ? unit.task.kind : undefined,
    ids: converses(attempt) ? { ...idsOf(store.run), agents: agentNames(job.settings.config()) } : undefined,
    merges: unit.task.merges && true,
    reopened: attempt.reopened,
    closes: closedBy(store.run, unit),
  };
  const resumed = unit.attempts.find((earlier) => earlier.key === attempt.resumes);
  const resume = resumed?.conversation ?? null;
  const spec = {
    ...refOf(context, attempt),
    agent,
    brief,
    prompt,
    answers: unit.answers,
    resume,
    message: !resumed
      ? prompt
      : writes(attempt)
        ? continuation(unit, attempt, resumed)
        : plannerContinuation(store.run, unit, resumed),
    model: converses(attempt) && !attempt.standsInFor ? unit.task.model : undefined,
    account: host ? undefined : unit.accounts[agent],
    autopilot: store.run.autopilot,
  };
  await sendNamed(context, workplace, unit, [spec.prompt, spec.message]);
  const { pane, conversation, account } = await workplace.launch(spec, setting);
  store.insist({ type: 'launched', attempt: key, pane, account });
  workers.follow(key, workplace);
  // While that cannot be stored the launch stays due, and would be made again over the live pane.
  while (store.run.live.get(key)?.pane === null) await sleep(200, undefined, { signal });
  const text = 'its conversation was not found, so it begins a new one';
  if (resume && conversation !== resume) store.insist({ type: 'noted', unit: attempt.unit, text });
  if (conversation)
    store.insist({
      type: 'reported',
      attempt: key,
      report: { kind: 'hook', reason: 'launch', conversation },
    });
}

function closedBy(run: Run, { github: { issue, pull }, startSha }: Unit): Brief['closes'] {
  if (issue === null || !modeOf(run).opensPulls) return undefined;
  const published = [run.baseSha, startSha, pull?.pushed].flatMap((sha) => sha ?? []);
  return { issue, tracker: run.github.tracker ?? '', published };
}
