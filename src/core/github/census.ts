import type { Count } from '../delivery/inputs.ts';
import { modeOf } from '../delivery/modes.ts';
import type { Census, Numbers } from '../delivery/records.ts';
import type { Run } from '../state.ts';
import type { Step } from '../step.ts';
import { counted } from '../text.ts';
import { hasEnded } from '../unit/states.ts';
import { note } from './note.ts';
import { followIssue } from './rivals.ts';

export const usesGithub = (run: Run): boolean => modeOf(run).opensPulls || run.github.tracker !== null;

/** The `seq` at which the run came to its end, if it has and that is not counted yet. */
export function uncountedEnd(run: Run): number | null {
  if (!usesGithub(run) || run.live.size > 0) return null;
  let seq = 0;
  for (const unit of run.units.values()) {
    if (!hasEnded(unit)) return null;
    seq = Math.max(seq, unit.seq);
  }
  return seq > run.github.closedSeq ? seq : null;
}

/** Both denominators go into the ledger at the start, whenever they change and at the close. */
export function countTaken(step: Step, count: Count, closes: number | null): void {
  const { run } = step;
  if (run.github.tracker && run.github.tracker !== count.repository) return;
  record(step, count, false);
  for (const unit of run.units.values()) followIssue(step, unit, count);
  const { census } = run.github;
  if (closes === null || closes !== uncountedEnd(run) || !census) return;
  step.emit({ type: 'github/close-counted', seq: closes });
  write(step, `DENOMINATORS at the close: ${comparison(census)}`);
}

/** With `inFull`, the ledger gets the whole enumeration even if it is not the first. */
export function record(step: Step, count: Count, inFull: boolean): void {
  const { repository, issues, pages } = count;
  const now = { issues, pulls: count.pulls.map(({ number }) => number) };
  const known = step.run.github.census?.repository === repository ? step.run.github.census : null;
  const census = { repository, t0: known?.t0 ?? now, now };
  note(step, { type: 'github/api-chosen', api: count.api });
  const changed = note(step, { type: 'github/counted', census });
  if (!known || inFull) {
    const how = `REST, every page: issues?state=open in ${counted(pages.issues, 'page')} less the pull requests among them, pulls?state=open in ${counted(pages.pulls, 'page')}`;
    const both = `${counted(issues.length, 'open issue')}${listed(issues)}, ${counted(now.pulls.length, 'open pull request')}${listed(now.pulls)}`;
    write(
      step,
      `DENOMINATORS ${known ? 'at import' : 'at T0'}: ${repository} has ${both} · enumerated by ${how}`,
    );
  }
  if (known && changed) write(step, `DENOMINATORS changed: ${comparison(census)}`);
}

function comparison({ t0, now }: Census): string {
  const compare = (kind: keyof Numbers): string => {
    const before = new Set(t0[kind]);
    const open = new Set(now[kind]);
    const fresh = now[kind].filter((number) => !before.has(number));
    const gone = t0[kind].filter((number) => !open.has(number));
    return `open at T0 ${before.size}, open now ${open.size}, new since T0 ${fresh.length}${listed(fresh)}, closed ${gone.length}${listed(gone)}`;
  };
  return `issues ${compare('issues')} · pull requests ${compare('pulls')}`;
}

const listed = (numbers: number[]): string =>
  numbers.length > 0 ? ` (${numbers.map((number) => `#${number}`).join(' ')})` : '';

/** Unlike other lines these are never cut short: the numbers are the record. */
const write = (step: Step, text: string): void => step.emit({ type: 'logged', unit: null, text });
