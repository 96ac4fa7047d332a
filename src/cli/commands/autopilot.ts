import type { Command } from 'commander';
import { defineReporting } from '../define.ts';
import type { JsonOption } from '../output.ts';
import { sendCommand } from '../send-command.ts';

export function registerAutopilot(program: Command): void {
  defineReporting(
    program,
    'run',
    'Turns autopilot on, and shows progress until nothing can advance without a person. Exits 0 if every unit is merged or delivered, else 3.',
    ['run', 'run --detach'],
  )
    .summary('Turns autopilot on, and shows its progress.')
    .option('--detach', 'return at once')
    .action(async (options: JsonOption & { detach?: boolean }) => {
      if (options.detach) return sendCommand({ type: 'autopilot', on: true }, options);
      const { runAttended } = await import('../attended-run.ts');
      await runAttended(options);
    });

  defineReporting(program, 'pause', 'Turns autopilot off. Live workers go on.', ['pause']).action(
    (options: JsonOption) => sendCommand({ type: 'autopilot', on: false }, options),
  );
}
