import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { environmentFor, isPython, leakingVenv, withoutLinkedPrograms } from '../checks/own-checkout.ts';
import { importProbe, namesPython } from '../checks/python.ts';
import { arrangeReports, LINE } from '../checks/reporters.ts';
import { readResults } from '../checks/results.ts';
import { messageOf } from '../core/problem.ts';
import type { Checked } from '../core/ran.ts';
import { noteCheckFiles } from '../git/remade.ts';
import { git, nulSeparated } from '../git/run.ts';
import { openThrowaway, removeThrowaway } from '../git/throwaway.ts';
import { allowedArguments } from '../missions/allowlist.ts';
import type { FleetPaths } from '../storage/paths.ts';
import type { CheckSpec, Setting } from './interface.ts';
import { type Line, runLines, shellLines } from './lines.ts';
import { placesOf } from './own-checkout.ts';
import { checkMarker, throwawayOf } from './places.ts';
import { requireRoom } from './room.ts';

export async function check(paths: FleetPaths, spec: CheckSpec, setting: Setting): Promise<Checked> {
  const cwd = throwawayOf(paths, spec.name);
  const running = openThrowaway(paths, {
    path: cwd,
    sha: spec.sha,
    copy: setting.config.copy,
    signal: setting.signal,
  })
    .catch((error) => {
      requireRoom(paths, messageOf(error));
      throw error;
    })
    .then(() => checkIn(paths, cwd, spec, setting));
  await running.catch(() => {});
  const leftovers = await removeThrowaway(paths, cwd);
  return { ...(await running), ...(leftovers && { leftovers }) };
}

async function checkIn(
  paths: FleetPaths,
  cwd: string,
  { run, name, own }: CheckSpec,
  setting: Setting,
): Promise<Checked> {
  const { setup, checks } = setting.config;
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'panefleet-check-')));
  try {
    const places = placesOf(paths, cwd);
    const probes = isPython(cwd, setting.env) || namesPython(checks) ? [importProbe(checks, places)] : [];
    const lines: Line[] = [
      ...shellLines('setup', setup),
      ...probes.map((argv) => ({ kind: 'probe' as const, command: 'what Python imports', argv })),
      ...[...shellLines('check', checks), ...own.map((command) => missionLine(cwd, command))].map(numbered),
    ];
    const env = arrangeReports(
      withoutLinkedPrograms(environmentFor(setting.env, places), places, folder),
      folder,
    );
    const marker = checkMarker(paths, name);
    const ran = await runLines(paths, { run, name, cwd, lines, marker }, { ...setting, env });
    // Unnoted, a file is only kept at retirement, so this must not cost a result.
    await noteCheckFiles(paths, cwd, ran).catch(() => {});
    const logs = ran.flatMap(({ kind, log }) => (kind === 'check' ? log : []));
    return {
      ran: ran.filter(({ kind, outcome }) => kind !== 'probe' || outcome !== 'passed'),
      tests: await readResults({ checkout: cwd, folder, logs, leftXml: () => leftXml(cwd) }),
      venv: leakingVenv(setting.env, places),
    };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

const numbered = (line: Line, place: number): Line => ({
  ...line,
  argv: ['/usr/bin/env', `${LINE}=${place}`, ...line.argv],
});

async function leftXml(checkout: string): Promise<string[]> {
  const installed = ['node_modules', '.venv', 'venv', 'vendor'].map((name) => `--exclude=${name}`);
  const files = nulSeparated(
    await git(checkout, ['ls-files', '--others', '-z', ...installed, '--', '*.xml']),
  );
  return files.map((file) => join(checkout, file));
}

function missionLine(checkout: string, command: string): Line {
  try {
    return { kind: 'mission check', command, argv: allowedArguments(checkout, command) };
  } catch (error) {
    throw new Error(`a command of its mission cannot start: ${messageOf(error)}`);
  }
}
