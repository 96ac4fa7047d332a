import { existsSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { failed, refused } from '../../core/problem.ts';
import { plainText, shortSha } from '../../core/text.ts';
import { checkoutRoot } from '../../git/history.ts';
import { createMission } from '../../missions/create.ts';
import { finishMission } from '../../missions/finish.ts';
import { initMissions } from '../../missions/init.ts';
import { resumeMission } from '../../missions/resume.ts';
import { saveCheckpoint } from '../../missions/save-checkpoint.ts';
import { startMission } from '../../missions/start.ts';
import { allStandings } from '../../missions/status.ts';
import { type CommandResult, verifyMission } from '../../missions/verify.ts';
import { readText } from '../input.ts';
import { type JsonOption, print, show, warn } from '../output.ts';
import { type TrueStanding, trueStanding, withFleet } from './in-fleet.ts';
import { initWording, resultWording, verifiedWording } from './wording.ts';

type Id = string | undefined;

const here = (): Promise<string> => checkoutRoot(process.cwd());

export async function init(options: JsonOption): Promise<void> {
  const result = await initMissions(await here(), process.argv[1] ?? '');
  show(options, result, initWording);
  warn(result.warning ?? '');
}

export async function create(id: string, options: JsonOption): Promise<void> {
  show(
    options,
    createMission(await here(), id),
    ({ file }) => `Wrote ${file}. Fill it in, then: panefleet mission start ${id}`,
  );
}

export async function start(id: Id, options: JsonOption): Promise<void> {
  const checkout = await here();
  const mission = id === undefined ? await firstQueued(checkout) : await trueStanding(checkout, id);
  if (mission.unit)
    throw refused(
      `${mission.id} is ${mission.status}, as a unit of the fleet.\nTo see the units: panefleet status`,
    );
  const started = await startMission(checkout, mission.id);
  show(
    options,
    started,
    ({ id, startSha }) => `${id} is RUNNING from ${shortSha(startSha)}. Its contract is pinned.`,
  );
  if (started.warning) warn(`As things stand, verify would refuse: ${started.warning}`);
}

export async function checkpoint(
  id: Id,
  options: JsonOption & { file: string; blocked?: boolean },
): Promise<void> {
  const checkout = await here();
  const text = await readText(asTyped(options.file));
  const saved = await saveCheckpoint(checkout, id, { text, blocked: options.blocked ?? false });
  show(options, saved, ({ id, file, sha, status, missingSections }) => {
    const missing = missingSections.length > 0 ? `\nMissing sections: ${missingSections.join(', ')}.` : '';
    return `Saved ${file} at ${shortSha(sha)}. ${id} is ${status}.${missing}`;
  });
}

export async function verify(id: Id, options: JsonOption & { minutes: number }): Promise<void> {
  // The commands run in a session of their own, which Ctrl-C does not reach.
  const interruption = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(name, () =>
      interruption.abort(failed('The verification was interrupted, and counts for nothing.')),
    );
  }
  const verified = await verifyMission(await here(), id, {
    limitMs: options.minutes * 60_000,
    signal: interruption.signal,
    onResult: options.json ? undefined : (result: CommandResult) => print(resultWording(result)),
  });
  show(options, verified, verifiedWording);
  if (!verified.ok) process.exitCode = 1;
}

export async function finish(
  id: Id,
  options: JsonOption & { result: 'done' | 'failed'; summary?: string },
): Promise<void> {
  const ending = {
    status: options.result === 'done' ? 'DONE' : 'FAILED',
    summary: await summaryOf(options.summary ?? ''),
  } as const;
  show(
    options,
    await finishMission(await here(), id, ending),
    ({ id, status, sha, report }) => `${id} is ${status} at ${shortSha(sha)}. The report is ${report}.`,
  );
}

export async function resume(id: Id, options: JsonOption): Promise<void> {
  show(options, await resumeMission(await here(), id), ({ packet }) => packet);
}

async function firstQueued(checkout: string): Promise<TrueStanding> {
  const first = (await withFleet(allStandings(checkout))).find(
    ({ status, unit }) => status === 'QUEUED' && !unit,
  );
  if (first) return first;
  throw refused('No mission is queued in this checkout. To write one: panefleet mission new ID');
}

/** One word that names a file stands for that file's text, so a mistyped name is an error. */
async function summaryOf(said: string): Promise<string> {
  const file = asTyped(said);
  const isFile = /^\S+\.(md|txt)$/.test(said) || (existsSync(file) && statSync(file).isFile());
  return isFile
    ? plainText(await readText(file))
        .replace(/^\uFEFF/, '')
        .trim()
    : said;
}

/** npm runs a script from the package's root, and the path was typed in the folder where `npm run` was. */
function asTyped(file: string): string {
  const { npm_lifecycle_event: script, INIT_CWD: typedIn } = process.env;
  return file !== '-' && script?.startsWith('swe:') && typedIn ? resolve(typedIn, file) : file;
}
