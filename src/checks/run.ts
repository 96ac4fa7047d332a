import { constants } from 'node:os';
import { messageOf } from '../core/problem.ts';
import type { CheckResult } from '../core/ran.ts';
import { endProcesses, MARKER, signal as sendSignal, startTimeOf } from '../panes/processes.ts';
import { startAwakeClock } from './awake-clock.ts';
import { type Log, openLog } from './log.ts';

export type CheckOptions = {
  cwd: string;
  /** The whole environment; only the marker is added. */
  env: NodeJS.ProcessEnv;
  /** Whatever carries it is killed afterwards, so no two commands that run at once may share one. */
  marker: string;
  /** `null` lifts the limit. Time asleep does not count. */
  limitMs: number | null;
  /** Ends the command; the call then rejects with the signal's reason. */
  signal?: AbortSignal;
  /** Logs are readable by the user alone. */
  privateLog?: boolean;
};

export type Check = { argv: string[]; log: string };

type Ending = Pick<CheckResult, 'outcome' | 'exitCode'> & { note?: string };

/** The process groups of the commands that run now. In sessions of their own, they would outlive our exit. */
const running = new Set<number>();
process.on('exit', () => {
  for (const pid of running) sendSignal(-pid, 'SIGKILL');
});

/** Runs one command with no shell and no stdin, and leaves nothing of it running. */
export async function runCheck({ argv, log: path }: Check, options: CheckOptions): Promise<CheckResult> {
  options.signal?.throwIfAborted();
  const log = await openLog(path, options.privateLog ? 0o600 : 0o666);
  const { outcome, exitCode, ms, note } = await supervise(argv, log.input, options).catch((error) => ({
    ...cannotStart(argv, options.cwd, error),
    ms: 0,
  }));
  const tail = await log.close(options.signal?.aborted ? 'interrupted' : note);
  options.signal?.throwIfAborted();
  return { outcome, exitCode, ms, log: path, tail };
}

/**
 * Runs commands in order under one time limit. The results end early at a time-out and, with
 * `stopAtFailure`, at the first command that does not pass.
 */
export async function runChecks<C extends Check>(
  checks: C[],
  options: CheckOptions & { stopAtFailure: boolean; onResult?: (result: C & CheckResult) => void },
): Promise<(C & CheckResult)[]> {
  const results: (C & CheckResult)[] = [];
  let { limitMs } = options;
  for (const check of checks) {
    const result = { ...check, ...(await runCheck(check, { ...options, limitMs })) };
    results.push(result);
    options.onResult?.(result);
    if (result.outcome === 'timed-out' || (options.stopAtFailure && result.outcome !== 'passed')) break;
    if (limitMs !== null) limitMs -= result.ms;
  }
  return results;
}

async function supervise(
  argv: string[],
  output: Log['input'],
  options: CheckOptions,
): Promise<Ending & { ms: number }> {
  const { cwd, env, marker, limitMs, signal } = options;
  const [program = '', ...args] = argv;
  const { execa } = await import('execa');
  // In a session of its own it has no terminal to prompt on, and its children are easy to find.
  const child = execa(program, args, {
    cwd,
    env: { ...env, [MARKER]: marker },
    extendEnv: false,
    // Execa's types know no descriptor above 9.
    stdio: ['ignore', output as 3, output as 3],
    detached: true,
    reject: false,
  });
  const { pid } = child;
  if (pid === undefined) throw (await child).cause;
  running.add(pid);
  const started = startTimeOf(pid).catch(() => undefined);

  let giveUp = (): void => {};
  const timedOut = new Promise<Ending>((resolve) => {
    giveUp = () => resolve({ outcome: 'timed-out', exitCode: null, note: 'timed out' });
  });
  const stopClock = startAwakeClock(limitMs, giveUp);
  signal?.addEventListener('abort', giveUp);
  if (signal?.aborted) giveUp();
  const ending = await Promise.race([child.then(endingOf), timedOut]);
  const ms = stopClock();
  signal?.removeEventListener('abort', giveUp);

  const startedAt = await started;
  // A command that was gone before it could be identified still leaves its process group.
  if (!startedAt) sendSignal(-pid, 'SIGKILL');
  const { survivors } = await endProcesses({ marker, root: startedAt ? { pid, startedAt } : undefined });
  running.delete(pid);
  return {
    ...ending,
    ms,
    ...(survivors.length > 0 && { note: `could not end pid ${survivors.join(', ')}` }),
  };
}

function endingOf({ exitCode = 1, signal }: { exitCode?: number; signal?: NodeJS.Signals }): Ending {
  if (signal)
    return { outcome: 'failed', exitCode: 128 + constants.signals[signal], note: `ended by ${signal}` };
  if (exitCode === 126 || exitCode === 127) return { outcome: 'cannot-start', exitCode };
  return { outcome: exitCode === 0 ? 'passed' : 'failed', exitCode };
}

const cannotStart = (argv: string[], cwd: string, error: unknown): Ending => ({
  outcome: 'cannot-start',
  exitCode: null,
  note: `could not start ${argv[0]} in ${cwd}: ${messageOf(error)}`,
});
