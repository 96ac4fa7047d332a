import type { Command } from 'commander';
import { needTerminal } from '../dashboard.ts';
import { define } from '../define.ts';

export function registerDemo(program: Command): void {
  define(program, 'demo', 'Runs a scripted fleet in a throwaway repository. Needs no key.', [
    'demo',
    'demo --headless',
  ])
    .option('--headless', 'play it at full speed, and print the ledger instead of opening the dashboard')
    .action(async ({ headless = false }: { headless?: boolean }) => {
      if (!headless) needTerminal('The demo', 'demo --headless');
      const { playDemo } = await import('../../demo/play.ts');
      await playDemo(headless);
    });
}
