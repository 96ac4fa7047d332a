import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import {
  environmentFor,
  isPython,
  leakingVenv,
  placesOf,
  withoutLinkedPrograms,
} from '../checks/own-checkout.ts';
import { importProbe, namesPython } from '../checks/python.ts';
import { arrangeReports, LINE } from '../checks/reporters.ts';
import { readResults } from '../checks/results.ts';
import { messageOf } from '../core/problem.ts';
import type { Checked } from '../core/ran.ts';
import { noteCheckFiles } from '../git/remade.ts';
import { git, nulSeparated } from '../git/run.ts';
import { untrackedTops } from '../git/untracked.ts';
import { allowedArguments } from '../missions/allowlist.ts';
import { hookLines } from './hook-lines.ts';
import type { CheckSpec, Setting } from './interface.ts';
import { type Line, runLines, shellLines } from './lines.ts';
import { setupLines } from './once/setup-lines.ts';
import { checkMarker, throwawayOf, type Yard } from './places.ts';
import { requireRoom } from './room.ts';
import { closeScratch, openScratch } from './scratch.ts';
import { beginSetup } from './teardown.ts';

export async function check(yard: Yard, spec: CheckSpec, setting: Setting): Promise<Checked> {
  const { paths } = yard;
  const running = openScratch(paths, spec.name, spec.sha, setting)
    .catch((error) => {
      requireRoom(paths, messageOf(error));
      throw error;
    })
    .then(({ path }) => checkIn(yard, path, spec, setting));
  await running.catch(() => {});
  await closeScratch(yard, throwawayOf(paths, spec.name));
  return running;
}

async function checkIn(
  yard: Yard,
  cwd: string,
  { run, name, own }: CheckSpec,
  setting: Setting,
): Promise<Checked> {
  const { paths } = yard;
  const { checks } = setting.config;
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'panefleet-check-')));
  try {
    const places = placesOf(paths, cwd);
    const probes =
      isPython(join(cwd, paths.folder), setting.env) || namesPython(checks)
        ? [importProbe(checks, places)]
        : [];
    const venv = leakingVenv(setting.env, places);
    const here = { ...setting, env: environmentFor(setting.env, places, venv) };
    const slot = await beginSetup(yard, { run, cwd }, setting);
    const lines: Line[] = [
      ...(await hookLines(paths, setting)),
      ...(await setupLines(yard, { run, cwd, slot }, here)),
      ...probes.map((argv) => ({ kind: 'probe' as const, command: 'what Python imports', argv })),
      ...[...shellLines('check', checks), ...own.map((command) => missionLine(cwd, command))].map(numbered),
    ];
    const env = arrangeReports(withoutLinkedPrograms(here.env, places, folder), folder);
    const marker = checkMarker(paths, name);
    const ran = await runLines(paths, { run, name, cwd, slot, lines, marker }, { ...setting, env });
    const tops = await untrackedTops(cwd).catch(() => []);
    // Unnoted, a file is only kept at retirement, so this must not cost a result.
    await noteCheckFiles(paths, cwd, ran, tops).catch(() => {});
    const logs = ran.flatMap(({ kind, log }) => (kind === 'check' ? log : []));
    return {
      ran: ran.filter(({ kind, outcome }) => kind !== 'probe' || outcome !== 'passed'),
      tests: await readResults({ checkout: cwd, folder, logs, leftXml: () => leftXml(cwd, tops) }),
      venv: venv ?? undefined,
    };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

const numbered = (line: Line, place: number): Line => ({
  ...line,
  argv: ['/usr/bin/env', `${LINE}=${place}`, ...line.argv],
});

const INSTALLED = ['node_modules', '.venv', 'venv', 'vendor'];

/** `tops` is what the checkout has that git does not track. */
async function leftXml(checkout: string, tops: string[]): Promise<string[]> {
  if (!tops.some((top) => /(\/|\.xml)$/.test(top) && !INSTALLED.includes(basename(top)))) return [];
  const skipped = INSTALLED.map((name) => `--exclude=${name}`);
  const files = nulSeparated(await git(checkout, ['ls-files', '--others', '-z', ...skipped, '--', '*.xml']));
  return files.map((file) => join(checkout, file));
}

function missionLine(checkout: string, command: string): Line {
  try {
    return { kind: 'mission check', command, argv: allowedArguments(checkout, command) };
  } catch (error) {
    throw new Error(`a command of its mission cannot start: ${messageOf(error)}`);
  }
}
