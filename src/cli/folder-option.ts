import { type Command, Option } from 'commander';
import { badInput } from '../core/problem.ts';
import { repeated } from './define.ts';
import { enterFolders } from './folder.ts';

/** Gives every command `-C`, which only the program's own help lists. */
export function allowFolders(program: Command, args: string[]): Command {
  const allow = (command: Command): void => {
    const option = new Option('-C <dir>', 'run as if started in that folder; before or after the command');
    command.addOption(option.argParser(repeated).hideHelp(command !== program));
    command.commands.forEach(allow);
  };
  allow(program);
  return program.hook('preAction', (_, command) => {
    if (program.opts().all) throw badInput('--all opens the dashboard.\nFor a list: panefleet status --all');
    requireOwn(command, args);
    enterFolders(foldersOf(command));
  });
}

const foldersOf = (command: Command | null): string[] =>
  command ? [...foldersOf(command.parent), ...(command.opts().C ?? [])] : [];

/** In `shell UNIT make -C docs` it could be either program's. */
function requireOwn(command: Command, args: string[]): void {
  const place = command.registeredArguments.findIndex((each) => each.variadic && each.name() === 'command');
  const quoted = args.includes('--') ? args.length - args.indexOf('--') - 1 : 0;
  if (place >= 0 && command.opts().C && command.args.length - quoted > place)
    throw badInput(
      `That -C could be panefleet's or the command's.\nPut panefleet's before ${command.name()}, and -- before the command.`,
    );
}
