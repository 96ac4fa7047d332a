import { Command } from 'commander';
import manifest from '../../package.json' with { type: 'json' };

export function buildProgram(): Command {
  const program = new Command('panefleet')
    .description('Runs a fleet of coding agents in tmux panes. With no command, opens the dashboard.')
    .version(manifest.version)
    .exitOverride((error) => process.exit(error.exitCode === 0 ? 0 : 2));
  return program;
}
