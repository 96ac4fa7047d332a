import type { Seen } from '../delivery/inputs.ts';
import { findingOf, loseRace } from '../queue/races.ts';
import { park } from '../rules/parks.ts';
import { sendBack } from '../rules/routing.ts';
import type { Run, Unit } from '../state.ts';
import type { Step } from '../step.ts';
import { shortSha } from '../text.ts';
import { note } from './note.ts';
import { isJudged, isPublished, lookAtHead, openThreads } from './standing.ts';
import { takeThreads } from './threads.ts';
import { othersWords } from './wording.ts';

/** Whatever is wrong with a pull request at the pinned head goes back to a builder, all in one repair. */
export function looked(step: Step, unit: Unit, seen: Seen): void {
  const { run } = step;
  const { pull } = unit.github;
  const { sha, checks, pending, blocked } = seen;
  if (pull?.pushed !== sha) return;
  const wasGreen = lookAtHead(unit)?.checks === 'passed';
  const threads = seen.threads.map(({ id, bot, stranger }) => ({ id, bot, stranger }));
  note(step, { type: 'github/looked', unit: unit.id, look: { sha, checks, pending, blocked, threads } });
  if (!isJudged(unit) || !isPublished(unit)) return;

  const at = `#${pull.number} at ${shortSha(sha)}`;
  if (checks === 'passed' && !wasGreen) step.log(unit.id, `CI passed on ${at}`);
  if (seen.base !== run.base) {
    const why = `#${pull.number} is against ${seen.base}, and BASE is ${run.base}. Change its base on GitHub`;
    return park(step, unit, { class: 'needs-human', why });
  }
  const failures = seen.failures.map(
    ({ name, log }) => `The check "${name}" failed on ${at}.\n${othersWords('CI', log)}`,
  );
  const stale = staleFinding(run, unit, seen);
  const asks = takeThreads(step, unit, seen.threads);
  const findings = [...failures, ...stale, ...asks];
  if (findings.length === 0) return;
  if (findings.length === stale.length) return loseRace(step, unit, []);
  sendBack(step, unit, failures.length > 0 ? 'ci' : stale.length > 0 ? 'merge' : 'review', findings);
}

/** The flags say what GitHub last showed of the pinned head. Once a unit is merged, they stay. */
export function keepFlags(step: Step, unit: Unit): void {
  const { pull, flags: before } = unit.github;
  if (!pull || unit.mergeCommit) return;
  const look = lookAtHead(unit);
  const open = look && openThreads(unit, look);
  const flags = {
    BOT: look?.checks === 'passed' && open?.every(({ bot }) => !bot) === true,
    FOLLOWED_UP: open?.length === 0 && unit.reviewedSha !== null,
  };
  if (!note(step, { type: 'github/flags-changed', unit: unit.id, flags })) return;
  const on = `#${pull.number} at ${shortSha(pull.pushed)}`;
  if (flags.BOT && !before.BOT) step.log(unit.id, `BOT=t no finding of a review bot is open on ${on}`);
  if (flags.FOLLOWED_UP && !before.FOLLOWED_UP) {
    step.log(unit.id, `FOLLOWED_UP=t no review thread awaits an answer on ${on}`);
  }
}

function staleFinding(run: Run, unit: Unit, { stale }: Seen): string[] {
  // Being behind matters only at the merge: BASE may move again before then.
  if (!stale || (stale === 'behind' && (unit.state !== 'merging' || unit.github.pull?.queue))) return [];
  return [findingOf(run, [])];
}
