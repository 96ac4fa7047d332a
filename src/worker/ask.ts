import { existsSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { badInput } from '../core/problem.ts';
import { isMaskedFormOf } from '../core/secrets/mask.ts';
import type { Unit } from '../core/state.ts';
import { report, type Worker } from './worker.ts';

const LOOK_EVERY_MS = 100;
/** Gemini CLI kills a command that prints nothing for five minutes. */
const SIGN_OF_LIFE_MS = 60_000;

/** Prints the answer when there is one. The supervisor ends the wait, by parking the unit, if none comes. */
export async function ask(worker: Worker, args: string[]): Promise<void> {
  const question = args.join(' ').trim();
  if (!question) throw badInput('ask needs a question.');
  const { answers: file } = worker.folder;
  const find = () => {
    const answers: Unit['answers'] = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : [];
    return answers.findLast((known) => isMaskedFormOf(known.question, question));
  };

  if (!find()) report(worker, { kind: 'ask', question });
  setInterval(() => console.error('Still waiting for an answer.'), SIGN_OF_LIFE_MS).unref();
  while (!find()) await sleep(LOOK_EVERY_MS);
  console.log(find()?.answer);
}
