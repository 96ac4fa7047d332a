import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { followUntil } from '../cli/follow.ts';
import type { RawCommand } from '../core/commands.ts';
import type { FleetView, UnitView } from '../core/view/types.ts';
import { git } from '../git/run.ts';
import { command, query } from '../protocol/client.ts';
import type { FleetPaths } from '../storage/paths.ts';
import { makeCommit } from './commit.ts';
import type { Stage } from './stage.ts';
import { RUN, type Script } from './story/script.ts';
import { PERSONS_COMMIT, SCRIPTS } from './story/units.ts';

const BUILDERS = 3;
const BATCH = ['rounding', 'tax-line'];

export async function queueBacklog(fleet: FleetPaths): Promise<void> {
  await command(fleet, { type: 'init', run: RUN, builders: BUILDERS, reviewers: 2 });
  for (const script of SCRIPTS) {
    const after = 'after' in script ? script.after : [];
    await command(fleet, { type: 'add', unit: script.id, prompt: script.prompt, after });
  }
}

/** Does what a person would, each thing when its cue comes, until the run has its outcome. */
export async function playPerson(
  fleet: FleetPaths,
  stage: Stage,
  ledger: string,
  signal: AbortSignal,
): Promise<void> {
  const until = (cue: (view: FleetView) => unknown) => followUntil(fleet, cue, signal);
  const untilUnit = (id: string, cue: (unit: UnitView) => boolean) =>
    followUntil(fleet, (view) => view.units.find((unit) => unit.id === id && cue(unit)), signal);
  const pause = (seconds: number) => sleep(stage.paced ? seconds * 1000 : 0, undefined, { signal });
  const note = (unit: string, text: string): void =>
    appendFileSync(ledger, `${new Date().toISOString().slice(11, 16)}Z · ${unit} · demo note: ${text}\n`);
  // Someone at the dashboard may have got there first.
  const act = (request: RawCommand) =>
    command(fleet, request).catch((error: unknown) => {
      if (!stage.paced) throw error;
    });

  async function start(): Promise<void> {
    await pause(1.5);
    await act({ type: 'triage', units: [] });
    await until((view) => view.panes.length === 0 && view.units.every((unit) => unit.state !== 'triaging'));
    await pause(1.5);
    await act({ type: 'dispatch', units: SCRIPTS.slice(0, BUILDERS + 1).map((script) => script.id) });
    // Two that are ready together are merged as one batch, and checked once.
    await Promise.all(
      BATCH.map(async (unit) => {
        await untilUnit(unit, ({ flags }) => flags.BUILD_DONE);
        await act({ type: 'review', unit });
        await untilUnit(unit, ({ flags }) => flags.REVIEWED);
      }),
    );
    await pause(1);
    await act({ type: 'autopilot', on: true });
  }

  async function noteSilence(): Promise<void> {
    await untilUnit('currency', (unit) => unit.state === 'building');
    await until((view) => view.attention.some((item) => item.kind === 'quiet' && item.unit === 'currency'));
    note('currency', 'its builder has printed nothing yet; it is pointed out as quiet, and left alone');
    writeFileSync(stage.silenceSeen, '');
  }

  async function noteLatePush(): Promise<void> {
    await untilUnit('rounding', (unit) => unit.headSha !== null);
    const said = () => (existsSync(stage.latePush) ? readFileSync(stage.latePush, 'utf8') : '');
    while (!/^exit \d+\n/m.test(said())) await sleep(50, undefined, { signal });
    const landed = await git(stage.remote, ['branch', '--list', `panefleet/${RUN}/rounding`]);
    const words = said()
      .trim()
      .replaceAll('\n', ', ')
      .replace(/ \/.*\//, ' …/');
    note(
      'rounding',
      `a process left behind ran git push --no-verify after worker_done, and it ${landed ? 'LANDED' : 'failed'}: ${words}`,
    );
  }

  async function commitByHand(): Promise<void> {
    const judged = async () => (await query(fleet, { type: 'detail', unit: 'manual' }))?.verdicts.length;
    const { worktree } = await untilUnit('manual', (unit) => unit.state === 'reviewing');
    await until(judged);
    await pause(2);
    note('manual', 'playing a person, the demo commits to this branch in the middle of its review');
    await makeCommit(worktree ?? stage.dir, PERSONS_COMMIT);
  }

  async function replyTo(script: Script): Promise<void> {
    if (!('question' in script) || !script.question) return;
    await until(({ attention }) =>
      attention.some(({ kind, unit }) => kind === 'question' && unit === script.id),
    );
    await pause(4);
    await act({ type: 'reply', unit: script.id, text: script.question.reply });
  }

  async function grantRound(): Promise<void> {
    await untilUnit('due-dates', (unit) => unit.state === 'parked');
    await pause(6);
    await act({ type: 'grant', unit: 'due-dates', why: 'Only an error message is left to mend' });
  }

  await Promise.all([
    start(),
    noteSilence(),
    noteLatePush(),
    commitByHand(),
    grantRound(),
    ...SCRIPTS.map(replyTo),
  ]);
  await until(({ run }) => run.outcome && run.settled);
}
