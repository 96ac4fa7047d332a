import type { Command } from 'commander';
import type { Finding } from '../../doctor/finding.ts';
import { defineReporting } from '../define.ts';
import { type JsonOption, show } from '../output.ts';

export function registerDoctor(program: Command): void {
  defineReporting(
    program,
    'doctor',
    'Checks tmux, git, the config, the agents, the hosts and the run, and says how to mend each. Exits 1 if one fails.',
    ['doctor'],
  )
    .summary('Checks the set-up, and says how to mend it.')
    .action(async (options: JsonOption) => {
      const { examine } = await import('../doctor/examine.ts');
      const checks = await examine();
      const ok = checks.every(({ result }) => result !== 'fail');
      show(options, { ok, checks }, () => checks.map(findingText).join('\n'));
      process.exitCode = ok ? 0 : 1;
    });
}

const findingText = ({ name, result, detail }: Finding): string =>
  `${result.padEnd(4)}  ${name}: ${detail.replaceAll('\n', '\n      ')}`;
