import { type Command, Help } from 'commander';
import { badInput } from '../core/problem.ts';
import { PARTS } from './outline.ts';
import { print } from './output.ts';

/** What a day needs, in the order in which it does. */
const DAILY: [usage: string, what: string][] = [
  ['do TEXT', 'Start a task, in a worktree and a pane of its own'],
  ['add ID', 'Queue one for later'],
  ['import plan FILE', 'Queue a whole backlog'],
  ['run', 'Let autopilot take every unit to its merge'],
  ['status [UNIT]', 'See the fleet, and what needs you'],
  ['attach UNIT', "Sit in an agent's pane; Ctrl-q returns"],
  ['reply UNIT TEXT', 'Answer an agent, or ask for a change'],
  ['shell UNIT', 'Try its work'],
  ['land UNIT --sha X', 'Approve that head, and merge it into the base branch'],
  ['promote', 'Merge the base branch into your own'],
  ['stop, resume', 'End every pane, and go on later'],
  ['doctor', 'Check the set-up'],
];

/** `--help` fits one screen, and `help --all` has every command. */
export function addHelp(program: Command): Command {
  program
    .helpCommand(false)
    .command('help [command]')
    .description("Shows a command's options and examples.")
    .option('--all', 'list every command')
    .action((name: string | undefined, { all }: { all?: boolean }) => {
      if (name === undefined) return print(all ? everyCommand(program) : firstScreen());
      const command = program.commands.find((each) => each.name() === name);
      if (!command) throw badInput(`There is no command "${name}".\nFor all of them: panefleet help --all`);
      command.outputHelp();
    });
  return program.configureHelp({ formatHelp: firstScreen });
}

function firstScreen(): string {
  const count = PARTS.flatMap(({ names }) => names).length;
  return [
    'Usage: panefleet [-C DIR] [COMMAND]',
    '',
    'Runs a fleet of coding agents in tmux panes, one git worktree each.',
    'With no command it opens the dashboard; with --all, over all your repositories.',
    '',
    ...DAILY.map(([usage, what]) => `  ${usage.padEnd(19)}${what}`),
    '',
    "A command's options:  panefleet help COMMAND",
    `All ${count} commands:      panefleet help --all`,
    'With no key or agent: panefleet demo',
    '',
  ].join('\n');
}

function everyCommand(program: Command): string {
  const help = new Help();
  help.prepareContext({ helpWidth: process.stdout.columns });
  return help.formatHelp(program, help);
}
