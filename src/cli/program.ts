import { Command, CommanderError } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { withoutFolders } from './folder.ts';
import { allowFolders } from './folder-option.ts';
import { addHelp } from './help.ts';
import { type Part, partsFor, partWith } from './outline.ts';
import { warn } from './output.ts';

export type Loaders = Partial<Record<Part, () => Promise<(program: Command) => void>>>;

export async function runProgram(loaders: Loaders, args: string[]): Promise<void> {
  try {
    const program = await buildProgram(loaders, ...withoutFolders(args).words);
    await allowFolders(program, args).parseAsync(args, { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    // Commander has printed the help, the version or the mistake.
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  }
}

/** Given the words of a command line, it lacks the commands that those cannot reach. */
export async function buildProgram(loaders: Loaders, ...words: string[]): Promise<Command> {
  const program = new Command('panefleet')
    .description(
      'Runs a fleet of coding agents in tmux panes, one git worktree each. With no command, opens the dashboard.',
    )
    .version(manifest.version)
    .option('--all', 'open the dashboard on every fleet of yours, as it does outside any repository')
    // Or a prompt that reads "--version" would be taken for the option.
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ outputError: (message) => warn(withHint(message.trim().replaceAll('\n', ' '))) })
    .showHelpAfterError('For the commands: panefleet --help');
  for (const { group, part } of partsFor(words))
    (await loaders[part]?.())?.(program.commandsGroup(`${group}:`));
  return partWith(words[0]) ? program : addHelp(program);
}

function withHint(message: string): string {
  if (/unknown option '.*\s.*'/.test(message))
    return `${message}\nPut -- before a text that begins with a dash.`;
  return /too many arguments for '(do|plan|reply|send|answer)'/.test(message)
    ? `${message}\nPut the text in quotes.`
    : message;
}
