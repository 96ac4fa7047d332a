import type { Command } from 'commander';
import { defineReporting } from '../define.ts';
import type { JsonOption } from '../output.ts';
import { sendCommand } from '../send-command.ts';
import { text } from '../values.ts';

export function registerWorkers(program: Command): void {
  defineReporting(
    program,
    'dispatch <unit...>',
    'Starts builders. Exits 3 if one is held; it then starts by itself when it can.',
    ['dispatch retry docs'],
  )
    .summary('Starts builders.')
    .action((units: string[], options: JsonOption) => sendCommand({ type: 'dispatch', units }, options));

  defineReporting(program, 'close <unit>', "Closes a unit's panes, and returns when closure is verified.", [
    'close retry',
  ]).action((unit: string, options: JsonOption) => sendCommand({ type: 'close', unit }, options));

  defineReporting(program, 'respawn <unit>', "Closes a unit's panes, then starts a new attempt.", [
    'respawn retry',
  ]).action((unit: string, options: JsonOption) => sendCommand({ type: 'respawn', unit }, options));

  defineReporting(
    program,
    'reply <unit>',
    "Says something to a unit's builder in any state, and spends no budget. After worker_done its conversation goes on, and its verdicts are void. On a merged unit, it starts one that follows.",
    ['reply retry "Cut at word boundaries too"', 'reply settings yes'],
  )
    .summary("Says something to a unit's builder, in any state.")
    .argument(
      '<text>',
      'a wish, an answer, or a yes to a plan; put -- before one that begins with a dash',
      text,
    )
    .action((unit: string, said: string, options: JsonOption) =>
      sendCommand({ type: 'reply', unit, text: said }, options),
    );

  defineReporting(program, 'send <unit>', 'Types a message into the agent, and confirms that it arrived.', [
    'send retry "Use the backoff helper that is already there"',
    'send retry -- "--force is not allowed here"',
  ])
    .argument('<text>', 'the message; put -- before one that begins with a dash', text)
    .action((unit: string, said: string, options: JsonOption) =>
      sendCommand({ type: 'send', unit, text: said }, options),
    );

  defineReporting(program, 'answer <unit>', "Answers a unit's question, live or parked.", [
    'answer retry "Three tries are enough"',
  ])
    .argument('<text>', 'the answer; put -- before one that begins with a dash', text)
    .action((unit: string, said: string, options: JsonOption) =>
      sendCommand({ type: 'answer', unit, text: said }, options),
    );
}
