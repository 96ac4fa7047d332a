import { randomUUID } from 'node:crypto';
import { join, relative } from 'node:path';
import { runChecks } from '../checks/run.ts';
import { refused } from '../core/problem.ts';
import type { CheckResult } from '../core/ran.ts';
import { gitState } from '../git/history.ts';
import { entriesOf } from '../git/layout.ts';
import { someOf } from '../git/naming.ts';
import { startTimeOf } from '../panes/processes.ts';
import { learnCopies, learnEnvironment } from '../secrets/known.ts';
import { allowedCommands } from './allowlist.ts';
import { ASIDE, type Folder, pathIn } from './folder.ts';
import { inFreshCheckout, uncommitted } from './fresh.ts';
import { afterKilledVerify } from './killed-verify.ts';
import { withLock } from './lock.ts';
import { type OpenMission, pinnedContract, requireUnblocked, withOpenMission } from './open.ts';
import { isOpen, now, readState, type Status, type Verification, writeState } from './state.ts';
import { describeVerification } from './verification.ts';

/** `log` is relative to the checkout. */
export type CommandResult = CheckResult & { cmd: string; ok: boolean };
export type Verified = {
  id: string;
  status: Status;
  ok: boolean;
  sha: string;
  clean: boolean;
  /** What was uncommitted before or after the commands ran. */
  dirty: string[];
  results: CommandResult[];
};

type Options = { limitMs: number; signal?: AbortSignal; onResult?: (result: CommandResult) => void };

export async function verifyMission(
  checkout: string,
  id: string | undefined,
  options: Options,
): Promise<Verified> {
  const { folder, commands, before, record, index, marker } = await withOpenMission(checkout, id, begin);
  learnEnvironment(process.env);
  learnCopies(
    checkout,
    entriesOf(checkout).filter((name) => name.startsWith('.env')),
  );
  const results: CommandResult[] = [];
  const checksFor = (where: string) =>
    commands.map(({ cmd, argv }, at) => {
      const name = `${record.at}-${results.length + at + 1}-${cmd.slice(0, 60)}`.replace(/[^\w-]+/g, '-');
      return { cmd: cmd + where, argv, log: join(checkout, pathIn(folder, `logs/${name}.log`)) };
    });
  const onResult = ({ cmd, outcome, exitCode, ms, log, tail }: CheckResult & { cmd: string }): void => {
    const result = {
      cmd,
      ok: outcome === 'passed',
      outcome,
      exitCode,
      ms,
      log: relative(checkout, log),
      tail,
    };
    results.push(result);
    options.onResult?.(result);
  };
  const end = (outcome: Partial<Verification>): Promise<Status> => {
    const kept = results.map(({ cmd, exitCode, ok, ms, log }) => ({
      cmd,
      exitCode,
      ok,
      ms,
      log: relative(pathIn(folder, ''), log),
    }));
    return withLock(checkout, () => settle(folder, index, { ...record, results: kept, ...outcome }));
  };

  try {
    const { lent, suspect } = await uncommitted(checkout);
    const common = { ...options, env: process.env, marker, stopAtFailure: false };
    await runChecks(checksFor(''), { ...common, cwd: checkout, onResult });
    const after = await gitState(checkout, null, ASIDE);
    const dirty = [...new Set([...before.dirty, ...after.dirty])];
    const clean = dirty.length === 0 && after.head === before.head;
    if (clean && suspect.length > 0 && results.every((result) => result.ok)) {
      await inFreshCheckout(checkout, { sha: before.head, lent, marker, signal: options.signal }, (cwd) =>
        runChecks(checksFor(' (in a fresh checkout)'), {
          ...common,
          cwd,
          env: { ...process.env, PWD: cwd },
          onResult: (result) =>
            onResult(
              result.outcome === 'passed'
                ? result
                : { ...result, tail: `${result.tail}\n\n${advice(suspect)}` },
            ),
        }),
      );
    }
    const ok = results.every((result) => result.ok);
    return { id: folder.id, status: await end({ ok, clean }), ok, sha: before.head, clean, dirty, results };
  } catch (error) {
    await end({ interrupted: true });
    throw error;
  }
}

const advice = (suspect: string[]): string =>
  `It passes only with files that HEAD lacks and git does not show, among: ${someOf(suspect, 10)}.\n` +
  'Commit what is source, and have the script build what is built. List data under "copy" in a committed panefleet.json.';

/** The verification is on record as not green before anything runs, so a kill cannot leave an older green on top. */
async function begin(mission: OpenMission) {
  const { checkout, id } = mission;
  const contract = await pinnedContract(mission);
  requireUnblocked(mission);
  const commands = allowedCommands(checkout, contract.verification);
  const state = await afterKilledVerify(mission);
  const rival = state.verifications.at(-1)?.running;
  if (rival) throw refused(`${id} is already being verified, by pid ${rival.pid}. Wait for that to end.`);

  const before = await gitState(checkout, null, ASIDE);
  const record: Verification = { at: now(), sha: before.head, ok: false, results: [] };
  const marker = `mission-${randomUUID()}`;
  const running = { pid: process.pid, startedAt: (await startTimeOf(process.pid)) ?? '', marker };
  const verifications = [...state.verifications, { ...record, running }];
  writeState(
    mission,
    { ...state, status: 'VERIFYING', currentSha: before.head, verifications },
    'verify',
    before.head,
  );
  return { folder: { checkout, id }, commands, before, record, index: state.verifications.length, marker };
}

/** The state is read afresh, as checkpoints may have been saved while the commands ran. */
function settle(folder: Folder, index: number, verification: Verification): Status {
  const state = readState(folder);
  if (!state || !isOpen(state.status) || state.verifications[index]?.at !== verification.at) {
    throw refused(
      `${folder.id} was finished or replaced while it was being verified. The result was not recorded.`,
    );
  }
  const status = state.status === 'VERIFYING' && !verification.ok ? 'RUNNING' : state.status;
  const verifications = state.verifications.with(index, verification);
  writeState(folder, { ...state, status, verifications }, 'verified', describeVerification(verification));
  return status;
}
