import { type Command, Option } from 'commander';
import { PARK_CLASSES, type ParkClass } from '../../core/words.ts';
import { defineReporting } from '../define.ts';
import type { JsonOption } from '../output.ts';
import { sendCommand } from '../send-command.ts';
import { once, text, texts, wholeNumber } from '../values.ts';

export function registerDecisions(program: Command): void {
  defineReporting(program, 'approve <unit>', 'Gives your own passing verdict on one head.', [
    'approve retry --sha 887087c',
  ])
    .requiredOption('--sha <sha>', 'the head that you reviewed', text)
    .action((unit: string, options: JsonOption & { sha: string }) =>
      sendCommand({ type: 'approve', unit, sha: options.sha }, options),
    );

  defineReporting(program, 'land <unit>', 'Approves one head and merges it.', ['land retry --sha 887087c'])
    .requiredOption('--sha <sha>', 'the head that you reviewed', once)
    .action((unit: string, options: JsonOption & { sha: string }) =>
      sendCommand({ type: 'land', unit, sha: options.sha }, options),
    );

  defineReporting(program, 'reject <unit>', 'Sends a unit back to a builder, with your findings.', [
    'reject retry --finding "A 404 must not be retried"',
  ])
    .requiredOption('--finding <text>', 'what has to be mended (repeatable)', texts)
    .option('--sha <sha>', 'only if this is still the head', text)
    .action((unit: string, options: JsonOption & { finding: string[]; sha?: string }) =>
      sendCommand({ type: 'reject', unit, findings: options.finding, sha: options.sha }, options),
    );

  defineReporting(program, 'grant <unit>', 'Buys one more round for a unit whose budget is spent.', [
    'grant retry --why "Only the wording is left"',
  ])
    .requiredOption('--why <text>', 'the reason, for the ledger', text)
    .action((unit: string, options: JsonOption & { why: string }) =>
      sendCommand({ type: 'grant', unit, why: options.why }, options),
    );

  defineReporting(program, 'park <unit>', "Closes a unit's panes and sets it aside, with a reason.", [
    'park docs --class out-of-scope --why "The manual is being rewritten"',
  ])
    .addOption(new Option('--class <class>', 'the kind of end').choices(PARK_CLASSES).makeOptionMandatory())
    .requiredOption('--why <text>', 'the decision or fact that it waits on', text)
    .action((unit: string, options: JsonOption & { class: ParkClass; why: string }) =>
      sendCommand({ type: 'park', unit, class: options.class, why: options.why }, options),
    );

  defineReporting(
    program,
    'unpark <unit>',
    'Returns a parked unit to the start of the step that it was in.',
    ['unpark docs'],
  ).action((unit: string, options: JsonOption) => sendCommand({ type: 'unpark', unit }, options));

  defineReporting(program, 'ack', 'Acknowledges an incident, which releases whatever it holds.', [
    'ack 2',
    'ack',
  ])
    .argument('[incident]', 'its number, as status shows it (default: all)', wholeNumber)
    .action((incident: number | undefined, options: JsonOption) =>
      sendCommand({ type: 'ack', incident }, options),
    );
}
