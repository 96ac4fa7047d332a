import { constants } from 'node:os';
import { messageOf } from '../core/problem.ts';
import type { CheckResult } from '../core/ran.ts';
import { endProcesses, MARKER, type Root, signal as sendSignal, startTimeOf } from '../panes/processes.ts';
import { startAwakeClock } from './awake-clock.ts';
import { type Log, openLog } from './log.ts';
import { hasServices, underKeeper } from './services.ts';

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

/** What a command of the kind `setup` starts in the background are services, for the commands after it. */
export type Check = {
  argv: string[];
  log: string;
  kind?: string;
  /** In place of the list's. */
  cwd?: string;
  /** May do its work in another way. If it gives a result, the command is not run. */
  instead?: (log: string) => Promise<CheckResult | undefined>;
};

type Ending = Pick<CheckResult, 'outcome' | 'exitCode'> & { note?: string; leftServices?: boolean };

/** The process groups of the commands that run now. In sessions of their own, they would outlive our exit. */
const running = new Set<number>();
process.on('exit', () => {
  for (const pid of running) sendSignal(-pid, 'SIGKILL');
});

/**
 * Runs one command with no shell and no stdin, and leaves nothing of it running, unless it is given `keepers`:
 * those of the services that earlier commands started, to which it may add its own.
 */
export async function runCheck(check: Check, options: CheckOptions, keepers?: Root[]): Promise<CheckResult> {
  const { argv, log: path } = check;
  options.signal?.throwIfAborted();
  const log = await openLog(path, options.privateLog ? 0o600 : 0o666);
  const { outcome, exitCode, ms, ...ending } = await supervise(check, log.input, options, keepers).catch(
    (error) => ({
      ...cannotStart(argv, options.cwd, error),
      ms: 0,
    }),
  );
  const tail = await log.close(options.signal?.aborted ? { note: 'interrupted' } : ending);
  options.signal?.throwIfAborted();
  return { outcome, exitCode, ms, log: path, tail };
}

/**
 * Runs commands in order under one time limit. The results end early at a time-out and, with
 * `stopAtFailure`, at the first command that does not pass. Services end with the list; with `keepServices`,
 * and if all passed, they are left to whoever ends the processes of the marker.
 */
export async function runChecks<C extends Check>(
  checks: C[],
  options: CheckOptions & {
    stopAtFailure: boolean;
    keepServices?: boolean;
    onStart?: (check: C) => void;
    onResult?: (result: C & CheckResult) => void;
  },
): Promise<(C & CheckResult)[]> {
  const results: (C & CheckResult)[] = [];
  let { limitMs } = options;
  const keepers: Root[] = [];
  let keep = false;
  try {
    for (const check of checks) {
      options.onStart?.(check);
      const given = await check.instead?.(check.log);
      const result = {
        ...check,
        ...(given ??
          (await runCheck(check, { ...options, cwd: check.cwd ?? options.cwd, limitMs }, keepers))),
      };
      results.push(result);
      options.onResult?.(result);
      if (result.outcome === 'timed-out' || (options.stopAtFailure && result.outcome !== 'passed')) break;
      if (limitMs !== null) limitMs -= result.ms;
    }
    keep = Boolean(options.keepServices) && results.every(({ outcome }) => outcome === 'passed');
    return results;
  } finally {
    for (const root of keepers) {
      if (!keep) await endProcesses({ marker: options.marker, root });
      running.delete(root.pid);
    }
  }
}

async function supervise(
  { argv, kind }: Check,
  output: Log['input'],
  options: CheckOptions,
  keepers?: Root[],
): Promise<Ending & { ms: number }> {
  const { cwd, env, marker, limitMs, signal } = options;
  const kept = kind === 'setup' && keepers !== undefined;
  const [program = '', ...args] = kept ? underKeeper(argv) : argv;
  const { execa } = await import('execa');
  // In a session of its own it has no terminal to prompt on, and its children are easy to find.
  const child = execa(program, args, {
    cwd,
    env: { ...env, [MARKER]: marker },
    extendEnv: false,
    // Execa's types know no descriptor above 9.
    stdio: ['ignore', output as 3, output as 3, kept ? 'pipe' : 'ignore'],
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
  const told = new Promise<Ending>((resolve) =>
    child.stdio[3]?.once('data', (status) => resolve(endingOf({ exitCode: Number(String(status)) }))),
  );
  const ending = await Promise.race([told, child.then(endingOf), timedOut]);
  const ms = stopClock();
  signal?.removeEventListener('abort', giveUp);

  const startedAt = await started;
  if (kept && startedAt && ending.outcome === 'passed' && (await hasServices(marker, pid))) {
    keepers.push({ pid, startedAt });
    return { ...ending, ms, leftServices: true };
  }
  // A command that was gone before it could be identified still leaves its process group.
  if (!startedAt) sendSignal(-pid, 'SIGKILL');
  // Services carry the marker too, so while they live a command is known by its session alone.
  const own = keepers?.length ? `${marker}/${pid}` : marker;
  const { survivors } = await endProcesses({ marker: own, root: startedAt ? { pid, startedAt } : undefined });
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
