import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { paneEnvironment } from '../agents/environment.ts';
import { sandboxOf } from '../agents/sandbox/choice.ts';
import { runChecks } from '../checks/run.ts';
import { describeFailure, failureIn, type Ran } from '../core/ran.ts';
import { confineGit } from '../git/wall/confine.ts';
import { linesSandbox } from '../sandbox/lines.ts';
import type { FleetPaths } from '../storage/paths.ts';
import type { Setting } from './interface.ts';
import { requireRoom } from './room.ts';

export type Line = Pick<Ran, 'kind' | 'command'> & { argv: string[] };

/** `name` names the logs. */
type Lines = {
  lines: Line[];
  run: string;
  cwd: string;
  marker: string;
  name: string;
  keepServices?: boolean;
};

export const shellLines = (kind: Line['kind'], commands: string[]): Line[] =>
  commands.map((command) => ({ kind, command, argv: ['/bin/sh', '-c', command] }));

/** Runs lines in order, in a pane's environment and within `checkMinutes`, up to the first that fails. */
export async function runLines(paths: FleetPaths, spec: Lines, setting: Setting): Promise<Ran[]> {
  const { lines, run, cwd, marker, name } = spec;
  const { config, signal } = setting;
  if (lines.length === 0) return [];
  const folder = join(paths.run(run), 'checks');
  const stem = join(folder, `${name}.${Date.now().toString(36)}`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const given = { ...paneEnvironment(setting.env, config.passEnv), PWD: cwd };
  const env = await confineGit(paths, { checkout: cwd, branch: null }, given);
  const sandbox = linesSandbox(paths, cwd, sandboxOf(config, setting.env, null).asked, env);
  const logged = lines.map((line, place) => ({
    ...line,
    argv: sandbox.around(line.argv),
    log: `${stem}.${place + 1}.log`,
  }));
  const limitMs = config.limits.checkMinutes && config.limits.checkMinutes * 60_000;
  const ran = await runChecks(logged, {
    cwd,
    env,
    marker,
    limitMs,
    signal,
    privateLog: true,
    stopAtFailure: true,
    keepServices: spec.keepServices,
    onStart: ({ command, log }) => setting.onLine?.({ command, log }),
  }).then((results) => results.map(sandbox.explain));
  const failure = failureIn(ran);
  if (failure) requireRoom(paths, describeFailure(failure), failure.tail);
  return ran;
}
