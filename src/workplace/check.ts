import { messageOf } from '../core/problem.ts';
import type { Ran } from '../core/ran.ts';
import { openThrowaway, removeThrowaway } from '../git/throwaway.ts';
import { allowedArguments } from '../missions/allowlist.ts';
import type { FleetPaths } from '../storage/paths.ts';
import type { CheckSpec, Setting } from './interface.ts';
import { type Line, runLines, shellLines } from './lines.ts';
import { checkMarker, throwawayOf } from './places.ts';
import { requireRoom } from './room.ts';

export async function check(paths: FleetPaths, spec: CheckSpec, setting: Setting): Promise<Ran[]> {
  const { run, name, sha, own } = spec;
  const { setup, checks, copy } = setting.config;
  const cwd = throwawayOf(paths, name);
  try {
    await openThrowaway(paths, { path: cwd, sha, copy, signal: setting.signal }).catch((error) => {
      requireRoom(paths, messageOf(error));
      throw error;
    });
    const lines = [
      ...shellLines('setup', setup),
      ...shellLines('check', checks),
      ...own.map((command) => missionLine(cwd, command)),
    ];
    return await runLines(paths, { run, name, cwd, lines, marker: checkMarker(paths, name) }, setting);
  } finally {
    await removeThrowaway(paths, cwd);
  }
}

function missionLine(checkout: string, command: string): Line {
  try {
    return { kind: 'mission check', command, argv: allowedArguments(checkout, command) };
  } catch (error) {
    throw new Error(`a command of its mission cannot start: ${messageOf(error)}`);
  }
}
