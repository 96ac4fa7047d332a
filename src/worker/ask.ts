import { setTimeout as sleep } from 'node:timers/promises';
import { badInput, refused } from '../core/problem.ts';
import { planAnswered } from '../core/reminder.ts';
import type { Report } from '../core/reports.ts';
import { isMaskedFormOf } from '../core/secrets/mask.ts';
import { MOST_REPORT_BYTES, readAnswers } from '../protocol/attempt-folder.ts';
import { readArguments, readInput, report, requireRole, type Worker } from './worker.ts';

const LOOK_EVERY_MS = 100;
/** Gemini CLI kills a command that prints nothing for five minutes. */
const SIGN_OF_LIFE_MS = 60_000;

/** Prints the answer when there is one. The supervisor ends the wait, by parking the unit, if none comes. */
export async function ask(worker: Worker, args: string[]): Promise<void> {
  // A question may begin with a dash, or hold what looks like an option.
  const isOption = (place: number) => args[place] === '--option' && place + 1 < args.length;
  const options = args.filter((_, place) => isOption(place - 1));
  const question = args
    .filter((_, place) => !isOption(place) && !isOption(place - 1))
    .join(' ')
    .trim();
  if (!question) throw badInput('ask needs a question.');
  console.log(await answerTo(worker, { kind: 'ask', question, ...(options.length > 0 && { options }) }));
}

export async function plan(worker: Worker, args: string[]): Promise<void> {
  if (worker.brief.role === 'planner')
    throw refused('plan is for a builder. Report with: "$PANEFLEET" propose-units --file FILE');
  requireRole(worker, 'builder', 'plan');
  const { values, positionals } = readArguments(args, { file: { type: 'string' } });
  const question = (
    values.file === undefined ? positionals.join(' ') : await readInput(values.file, MOST_REPORT_BYTES / 2)
  ).trim();
  if (!question) throw badInput('plan needs your plan: --file FILE, or --file - for standard input.');
  console.log(planAnswered(await answerTo(worker, { kind: 'ask', question, via: 'plan' })));
}

async function answerTo(worker: Worker, asked: Extract<Report, { kind: 'ask' }>): Promise<string> {
  const find = () =>
    readAnswers(worker.folder).findLast((known) => isMaskedFormOf(known.question, asked.question));
  if (!find()) report(worker, asked);
  setInterval(() => console.error('Still waiting for an answer.'), SIGN_OF_LIFE_MS).unref();
  while (!find()) await sleep(LOOK_EVERY_MS);
  return find()?.answer ?? '';
}
