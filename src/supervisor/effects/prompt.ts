import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { modeOf } from '../../core/delivery/modes.ts';
import { templateSection } from '../../core/github/template.ts';
import { unitOf } from '../../core/lookup.ts';
import { unhandled } from '../../core/problem.ts';
import { builderPrompt } from '../../core/prompts/builder.ts';
import { plannerPrompt } from '../../core/prompts/planner.ts';
import { reviewerPrompt } from '../../core/prompts/reviewer.ts';
import { triagerPrompt } from '../../core/prompts/triager.ts';
import { reviewedBeforeRepair } from '../../core/queue/races.ts';
import { resumePacket } from '../../core/resume-packet.ts';
import { isAssist } from '../../core/roles.ts';
import { baseFor } from '../../core/rules/incidents.ts';
import type { Attempt, Unit } from '../../core/state.ts';
import { pullTemplate } from '../../git/pull-template.ts';
import { readPrompt } from '../../storage/files.ts';
import { GUARD_RULES } from '../../worker/guard/rules.ts';
import type { Context } from '../context.ts';
import { composeAssistPrompt } from '../github/assist.ts';
import { savedWork } from '../hosts/named-commits.ts';
import { changeForReview, MOST_DIFF_BYTES } from './review-diff.ts';

export async function composePrompt(context: Context, attempt: Attempt, checkout: string): Promise<string> {
  const { paths, settings, store } = context;
  const unit = unitOf(store.run, attempt.unit);
  const facts = {
    task: readPrompt(paths, unit.task.prompt),
    checks: settings.config().checks,
    rules: GUARD_RULES,
  };
  switch (attempt.role) {
    case 'builder':
      return builderPrompt(unit, attempt, {
        ...facts,
        protect: settings.config().protect,
        learned: unit.after.map((id) => unitOf(store.run, id)).filter(({ research }) => research),
        pullRequest: modeOf(store.run).opensPulls
          ? templateSection(await pullTemplate(paths.root, store.run.baseSha))
          : null,
        packet: await packetFor(context, unit, attempt, checkout),
      });
    case 'planner':
      return plannerPrompt(store.run, unit, facts);
    case 'triager':
      return triagerPrompt(unit, facts);
    case 'reviewer': {
      if (isAssist(attempt)) return composeAssistPrompt(context, unit, facts, MOST_DIFF_BYTES);
      return reviewerPrompt(
        unit,
        facts,
        await changeForReview(
          context,
          baseFor(store.run, unit),
          attempt.sha ?? '',
          reviewedBeforeRepair(store.run, unit),
        ),
      );
    }
    default:
      return unhandled(attempt.role);
  }
}

/** Every builder but a unit's first starts from where the last one left off. */
async function packetFor(
  context: Context,
  unit: Unit,
  attempt: Attempt,
  checkout: string,
): Promise<string | null> {
  const { paths, store, workplace } = context;
  if (attempt.n === 1 && unit.home === store.run.id) return null;
  const file = unit.checkpoint && join(paths.state, unit.checkpoint.file);
  const checkpoint = file && existsSync(file) ? readFileSync(file, 'utf8') : null;
  const git = await workplace.gitState(checkout, unit.startSha);
  return resumePacket({ checkpoint, git }) + (await savedWork(context, unit, attempt));
}
