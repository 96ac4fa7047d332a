import type { Argument, Command, Option } from 'commander';
import { oneLine } from '../core/text.ts';
import { query } from '../protocol/client.ts';
import { currentFleet } from './fleet.ts';
import { enterFolders, withoutFolders } from './folder.ts';

type Candidate = { word: string; meaning?: string };

/** What the last of the words after `panefleet` could become. */
export async function candidates(program: Command, typed: string[]): Promise<Candidate[]> {
  // The shell completes a folder.
  if (typed.at(-2) === '-C') return [];
  const { folders, words } = withoutFolders(typed);
  enterFolders(folders);
  const begun = words.at(-1) ?? '';
  let command = program;
  let awaited: Option | undefined;
  let operands = 0;
  for (const word of words.slice(0, -1)) {
    const subcommand = command.commands.find((each) => each.name() === word);
    if (awaited) awaited = undefined;
    else if (word.startsWith('-'))
      awaited = command.options.find((option) => option.long === word && option.required);
    else if (subcommand) command = subcommand;
    else operands++;
  }
  const found = awaited
    ? await valuesOf(awaited, awaited.flags.endsWith('<unit>'))
    : await wordsOf(command, begun, operands);
  return found.filter(({ word }) => word.startsWith(begun));
}

async function wordsOf(command: Command, begun: string, operands: number): Promise<Candidate[]> {
  const help = command.createHelp();
  if (begun.startsWith('-')) {
    return help
      .visibleOptions(command)
      .map((option) => ({ word: option.long ?? '', meaning: option.description }));
  }
  if (command.commands.length > 0) {
    return help
      .visibleCommands(command)
      .map((each) => ({ word: each.name(), meaning: help.subcommandDescription(each) }));
  }
  const argument = command.registeredArguments.find((each, place) => place === operands || each.variadic);
  // The goal that `plan` may be given is a text.
  const isId = argument?.name() === 'unit' || (argument?.name() === 'goal' && argument.required);
  return argument ? valuesOf(argument, isId) : [];
}

async function valuesOf({ argChoices = [] }: Argument | Option, isUnit: boolean): Promise<Candidate[]> {
  if (!isUnit) return argChoices.map((word) => ({ word }));
  const view = await query(await currentFleet(), { type: 'status' });
  return (view?.units ?? []).map(({ id, state, title }) => ({
    word: id,
    meaning: oneLine(`${state}, ${title}`, 60),
  }));
}
