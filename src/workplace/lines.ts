import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { paneEnvironment } from '../agents/environment.ts';
import { sandboxOf } from '../agents/sandbox/choice.ts';
import { type Check, runChecks } from '../checks/run.ts';
import { installFailureIn } from '../core/install-failure.ts';
import { describeFailure, failureIn, type Ran } from '../core/ran.ts';
import { plainText } from '../core/text.ts';
import type { Env } from '../core/words.ts';
import { textOf } from '../files/if-there.ts';
import { confineGit } from '../git/wall/confine.ts';
import { linesSandbox } from '../sandbox/lines.ts';
import type { FleetPaths } from '../storage/paths.ts';
import type { Setting } from './interface.ts';
import { requireRoom } from './room.ts';

export type Line = Pick<Ran, 'kind' | 'command'> &
  Pick<Check, 'argv' | 'instead'> & { atTop?: boolean; onPass?: () => void };

/** `name` names the logs, and `slot` has the variables of the checkout's slot. */
type Lines = {
  lines: Line[];
  run: string;
  cwd: string;
  marker: string;
  name: string;
  slot: Env;
  keepServices?: boolean;
};

export const shellLines = (kind: Line['kind'], commands: string[]): Line[] =>
  commands.map((command) => ({ kind, command, argv: ['/bin/sh', '-c', command] }));

/** Runs lines in order, in a pane's environment and within `checkMinutes`, up to the first that fails. A teardown goes on. */
export async function runLines(paths: FleetPaths, spec: Lines, setting: Setting): Promise<Ran[]> {
  const { lines, run, cwd, marker, name } = spec;
  const { config, signal } = setting;
  if (lines.length === 0) return [];
  const folder = join(paths.run(run), 'checks');
  const stem = join(folder, `${name}.${Date.now().toString(36)}`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const given = { ...paneEnvironment(setting.env, config.passEnv), ...spec.slot, PWD: cwd };
  const env = await confineGit(paths, { checkout: cwd, branch: null }, given);
  const sandbox = linesSandbox(paths, cwd, sandboxOf(config, setting.env, null).asked, env);
  const logged = lines.map((line, place) => ({
    cwd: line.kind === 'mission check' || line.atTop ? cwd : join(cwd, paths.folder),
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
    stopAtFailure: lines[0]?.kind !== 'teardown',
    keepServices: spec.keepServices,
    onStart: ({ command, log }) => setting.onLine?.({ command, log }),
    onResult: ({ outcome, onPass }) => outcome === 'passed' && onPass?.(),
  }).then((results) =>
    results.map(({ argv, cwd: _, atTop, instead, onPass, ...ran }) =>
      withCause(ran, sandbox.explain(ran), cwd),
    ),
  );
  const failure = failureIn(ran);
  if (failure) requireRoom(paths, describeFailure(failure), failure.tail);
  return ran;
}

const READ_BACK = 256 * 1024;

/** What the sandbox has to say comes first. */
function withCause(ran: Ran, explained: Ran, cwd: string): Ran {
  if (ran.kind !== 'setup' || ran.outcome !== 'failed' || explained !== ran) return explained;
  const output = plainText(textOf(ran.log).slice(-READ_BACK)).replaceAll(cwd, '.');
  return { ...ran, cause: installFailureIn(output) };
}
