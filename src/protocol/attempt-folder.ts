import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Ids } from '../core/goals/check.ts';
import type { Report } from '../core/reports.ts';
import type { Role, TaskKind } from '../core/roles.ts';
import type { Unit } from '../core/state.ts';
import { replaceFile } from '../files/replace.ts';

export const MOST_REPORT_BYTES = 1024 * 1024;

/** What the worker command knows of its attempt without asking the supervisor. */
export type Brief = {
  unit: string;
  role: Role;
  attempt: number;
  checkout: string;
  /** The unit's branch; `null` in the detached checkout of a reviewer or triager. */
  branch: string | null;
  /** The commit that the unit's work must go beyond. */
  startSha: string;
  criteria: string[];
  /** Files copied into the checkout, which do not make it dirty. */
  copied: string[];
  journal: string;
  kind?: TaskKind;
  /** The run's ids when it started, by which a proposal is checked where the journal is out of sight. */
  ids?: Ids;
  /** Its task is a merge, whose resolution may leave every file as it was. */
  merges?: boolean;
  /** Its conversation is opened with nothing said, for a person to speak in. */
  reopened?: boolean;
  /** The issue that its pull request is for, and the commits whose messages can no longer be reworded. */
  closes?: { issue: number; tracker: string; published: string[] };
};

/** Whether anybody is there to be asked. */
export type Presence = { autopilot: boolean; attached: boolean };

/** The one folder outside its checkout that an attempt writes to. */
export function attemptFolder(dir: string) {
  return {
    dir,
    brief: join(dir, 'brief.json'),
    prompt: join(dir, 'prompt.md'),
    /** `"$PANEFLEET"`: a script that runs the worker bundle for this folder. */
    command: join(dir, 'panefleet'),
    fence: join(dir, 'fence'),
    spool: join(dir, 'spool'),
    answers: join(dir, 'answers.json'),
    presence: join(dir, 'presence.json'),
    /** Settings and plugins that the agent's adapter writes. */
    agent: join(dir, 'agent'),
  };
}

export type AttemptFolder = ReturnType<typeof attemptFolder>;

export const readBrief = (folder: AttemptFolder): Brief => JSON.parse(readFileSync(folder.brief, 'utf8'));

export const writePresence = (folder: AttemptFolder, presence: Presence): void =>
  replaceFile(folder.presence, JSON.stringify(presence), { mode: 0o600 });

export const readPresence = (folder: AttemptFolder): Presence =>
  existsSync(folder.presence)
    ? JSON.parse(readFileSync(folder.presence, 'utf8'))
    : { autopilot: false, attached: false };

export const readAnswers = (folder: AttemptFolder): Unit['answers'] =>
  existsSync(folder.answers) ? JSON.parse(readFileSync(folder.answers, 'utf8')) : [];

/** Its builder is to propose first, and has no go-ahead yet. Whatever it ends a turn on is then its plan. */
export const owesPlan = (folder: AttemptFolder): boolean =>
  existsSync(folder.brief) &&
  readBrief(folder).kind === 'plan' &&
  !readAnswers(folder).some(({ plan }) => plan);

/** Hands a report to the supervisor, running or not. Names sort in the order of writing. */
export function spool(folder: AttemptFolder, report: Report): void {
  const file = join(folder.spool, `${Date.now()}-${process.hrtime.bigint()}.json`);
  replaceFile(file, JSON.stringify(report), {
    mode: 0o600,
    flush: report.kind === 'hook' ? undefined : 'file',
  });
}

/**
 * The pane's environment has git include the fence as a config file. Once that cannot be parsed, every
 * git command of the attempt fails. Git ignores an include that is missing, so it is never deleted.
 */
export function raiseFence(folder: AttemptFolder): void {
  writeFileSync(folder.fence, '! This attempt has ended, so panefleet has stopped git for it.\n', {
    flag: 'a',
  });
}

export const hasReported = (folder: AttemptFolder): boolean =>
  (statSync(folder.fence, { throwIfNoEntry: false })?.size ?? 0) > 0;
