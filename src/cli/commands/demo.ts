import type { Command } from 'commander';
import { define } from '../define.ts';
import { hasTerminal } from '../terminal.ts';

export function registerDemo(program: Command): void {
  define(program, 'demo', 'Runs a scripted fleet in a throwaway repository. Needs no key.', [
    'demo',
    'demo --headless',
  ])
    .option('--headless', 'play it at full speed and print the ledger, as it does with no terminal')
    .option('--keep', 'leave its repository in the temp folder, to look around in')
    .action(async ({ headless, keep = false }: { headless?: boolean; keep?: boolean }) => {
      const { playDemo } = await import('../../demo/play.ts');
      await playDemo({ watched: !headless && hasTerminal(), keep });
    });
}
