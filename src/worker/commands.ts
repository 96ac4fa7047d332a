import { badInput, refused } from '../core/problem.ts';
import { PARK_CLASSES } from '../core/words.ts';
import { type AttemptFolder, hasReported, readBrief } from '../protocol/attempt-folder.ts';
import { ask, plan } from './ask.ts';
import { done } from './done.ts';
import { checkpoint, heartbeat, usage } from './progress.ts';
import { proposeUnits } from './propose.ts';
import { pushing } from './pushing.ts';
import { park, verdict } from './verdict.ts';
import type { Worker } from './worker.ts';

const COMMANDS: Record<string, (worker: Worker, args: string[]) => void | Promise<void>> = {
  heartbeat,
  checkpoint,
  usage,
  ask,
  plan,
  'propose-units': proposeUnits,
  done,
  verdict,
  park,
  pushing,
};

const HELP = `Usage: "$PANEFLEET" COMMAND

  heartbeat [NOTE]                          Says that you are at work.
  checkpoint --file FILE                    Saves your state for the next builder. FILE may be -.
  usage [--tokens N] [--usd X]              Gives this attempt's totals so far.
  ask QUESTION [--option TEXT]...           Waits for a person's answer, and prints it.
  plan --file FILE                          Shows a builder's plan for its own task, and waits likewise. FILE may be -.
  propose-units --file FILE                 Proposes new units, as JSON: a planner's report. A builder goes on.
  done [--summary TEXT] [--manifest FILE] [--tests-changed WHY] [--title LINE] [--description TEXT]
                                            A builder's report. FILE may be -. WHY is your reason for
                                            removing, renaming, skipping or changing a test. The title and the
                                            description (TEXT may be -) are of the whole work.
  done --answer FILE                        The report of a research task. FILE may be -.
  verdict pass|fail [--finding TEXT]...     A reviewer's report.
  verdict build --size S|M|L [--fix] [--criterion TEXT]... [--evidence TEXT]
                                            A triager's report.
  park --class CLASS --why TEXT             Reports that the work should not go on. CLASS is one of
                                            ${PARK_CLASSES.filter((name) => name !== 'code-closed').join(', ')}.

A report that is accepted ends the attempt, and does not return.`;

export async function runCommand(folder: AttemptFolder, name: string, args: string[]): Promise<void> {
  if (['--help', '-h', 'help'].includes(name) || args[0] === '--help') return console.log(HELP);
  const command = Object.hasOwn(COMMANDS, name) ? COMMANDS[name] : undefined;
  if (!command)
    throw badInput(
      `A worker has no command "${name}".\nIt has: ${Object.keys(COMMANDS)
        .filter((each) => HELP.includes(`\n  ${each} `))
        .join(', ')}.`,
    );
  if (hasReported(folder)) throw refused('This attempt has ended, and nothing that it says counts any more.');
  await command({ folder, brief: readBrief(folder) }, args);
}
