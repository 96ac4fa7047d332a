import type { Command } from 'commander';

const examples = new WeakMap<Command, string[]>();

/** Adds a command. `usage` is its name and arguments; each example is what follows `panefleet `. */
export function define(parent: Command, usage: string, description: string, shown: string[]): Command {
  const command = parent.command(usage).description(description);
  examples.set(command, shown);
  return command
    .showHelpAfterError(`For its usage: ${fullName(command)} --help`)
    .addHelpText('after', ['\nExamples:', ...examplesOf(command)].join('\n  '));
}

/** Adds a command that reports, and so takes `--json`. */
export const defineReporting = (...definition: Parameters<typeof define>): Command =>
  define(...definition).option('--json', 'print one JSON value on stdout, and nothing else');

export const examplesOf = (command: Command): string[] =>
  (examples.get(command) ?? []).map((example) => `panefleet ${example}`);

export const fullName = (command: Command): string =>
  command.parent ? `${fullName(command.parent)} ${command.name()}` : command.name();

/** The parser of an option that may be given several times. */
export const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];
