import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { paneEnvironment } from '../../agents/environment.ts';
import { type CheckResult, runChecks } from '../../checks/run.ts';
import { lastWords, oneLine } from '../../core/text.ts';
import type { Context } from '../context.ts';

/** A line of `setup` or `checks`, or one of a mission's own commands. */
export type Line = { kind: 'setup' | 'check' | 'mission check'; command: string; argv: string[] };
export type Ran = Line & CheckResult;

/** `name` names the logs. */
export type Where = { cwd: string; marker: string; unit: string | null; name: string };

export const shellLines = (kind: Line['kind'], commands: string[]): Line[] =>
  commands.map((command) => ({ kind, command, argv: ['/bin/sh', '-c', command] }));

/** Runs lines in order, in a pane's environment and within `checkMinutes`, up to the first that fails. */
export async function runLines(
  context: Context,
  lines: Line[],
  where: Where,
  signal: AbortSignal,
): Promise<Ran[]> {
  if (lines.length === 0) return [];
  const { paths, settings, store } = context;
  const { passEnv, limits } = settings.config();
  const folder = join(paths.run(store.run.id), 'checks');
  const stem = join(folder, `${where.name}.${Date.now().toString(36)}`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  return runChecks(
    lines.map((line, place) => ({ ...line, log: `${stem}.${place + 1}.log` })),
    {
      cwd: where.cwd,
      env: { ...paneEnvironment(settings.env(where.unit), passEnv), PWD: where.cwd },
      marker: where.marker,
      limitMs: limits.checkMinutes && limits.checkMinutes * 60_000,
      signal,
      privateLog: true,
      stopAtFailure: true,
    },
  );
}

export const failureIn = (ran: Ran[]): Ran | undefined => ran.find(({ outcome }) => outcome !== 'passed');

/** In one line, with the last thing that it printed. */
export function describeFailure({ kind, command, outcome, exitCode, tail }: Ran): string {
  const how = {
    passed: 'passed',
    failed: `failed with status ${exitCode}`,
    'cannot-start': 'cannot start',
    'timed-out': 'timed out at limits.checkMinutes',
  }[outcome];
  const last = lastWords(tail.trim().split('\n'));
  return `the ${kind} \`${oneLine(command, 120)}\` ${how}${last && `: ${last}`}`;
}
