import { mkdirSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { failed } from '../../core/problem.ts';
import type { Ran } from '../../core/ran.ts';
import { pathsIn, textOf } from '../../files/if-there.ts';
import { mask } from '../../secrets/known.ts';
import type { FleetPaths } from '../../storage/paths.ts';
import type { LaunchSpec, Setting } from '../../workplace/interface.ts';
import type { Part } from '../answers.ts';

/** Twice what a log keeps, and what one call may leave on this disk. */
const MOST_LOG = 16 * 1024 * 1024;
const MOST_LOGS = 200;
const MOST_NAMED = 1024 * 1024;

/** Keeps the logs of one run of setup or checks where they would lie had it run here. The host can write no other file. */
export function mirrorLogs(paths: FleetPaths, run: string, name: string, { signal, onLine }: Setting) {
  const folder = join(paths.run(run), 'checks');
  const sizes = new Map<string, number>();

  function placeOf(log: string): string {
    if (!log.startsWith(`${name}.`) || !log.endsWith('.log'))
      throw failed(`its host named a log that is not its own`);
    return join(folder, log);
  }

  function write(log: string, text: string, isWhole: boolean): void {
    const size = (isWhole ? 0 : (sizes.get(log) ?? 0)) + text.length;
    if (size > MOST_LOG || sizes.set(log, size).size > MOST_LOGS)
      throw failed('its host sent too much of a log');
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    writeFileSync(placeOf(log), mask(text), { mode: 0o600, flag: isWhole ? 'w' : 'a' });
  }

  return {
    signal,
    onPart(part: Part): void {
      if (part.type === 'log') write(part.log, part.text, part.isWhole);
      if (part.type !== 'line') return;
      write(part.log, '', false);
      onLine?.({ command: part.command, log: placeOf(part.log) });
    },
    placed: (ran: Ran[]): Ran[] => ran.map((each) => ({ ...each, log: placeOf(each.log) })),
  };
}

/** A prompt names the logs of checks that failed, which may have run anywhere. They go along, to the host's `state`. */
export function withNamedLogs(paths: FleetPaths, spec: LaunchSpec, state: string) {
  const folder = join(paths.run(spec.run), 'checks');
  const said = spec.prompt + spec.message;
  const named = said.includes(folder) ? pathsIn(folder).filter((log) => said.includes(log)) : [];
  const moved = (text: string): string =>
    text.replaceAll(folder, () => join(state, relative(paths.state, folder)));
  return {
    spec: { ...spec, prompt: moved(spec.prompt), message: moved(spec.message) },
    logs: Object.fromEntries(
      named.map((log) => [relative(paths.state, log), textOf(log).slice(-MOST_NAMED)]),
    ),
  };
}
