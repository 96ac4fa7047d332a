import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { examplesOf, fullName } from '../../src/cli/define.ts';
import { ALL_LOADERS } from '../../src/cli/loaders/all.ts';
import { PARTS } from '../../src/cli/outline.ts';
import { buildProgram } from '../../src/cli/program.ts';

const PAGE = join(import.meta.dirname, '../../docs/commands.md');
const MARK = '<!-- The rest is made from the code: npx vitest run test/cli/commands-page --update -->';

const childrenOf = (command) =>
  command
    .createHelp()
    .visibleCommands(command)
    .filter((child) => command.commands.includes(child) && child.name() !== 'help');
const leavesOf = (command) =>
  command.commands.length > 0 ? childrenOf(command).flatMap(leavesOf) : [command];

test('docs/commands.md says what the commands do', async () => {
  const [written] = readFileSync(PAGE, 'utf8').split(MARK);
  const commands = childrenOf(await buildProgram(ALL_LOADERS));
  const groups = [...new Set(commands.map((command) => command.helpGroup()))];
  const blocks = groups.flatMap((group) => [
    `## ${group.replace(':', '')}`,
    ...commands
      .filter((command) => command.helpGroup() === group)
      .flatMap(leavesOf)
      .flatMap(describe),
  ]);
  await expect(`${written}${[MARK, ...blocks].join('\n\n')}\n`).toMatchFileSnapshot(PAGE);
});

test.for(leavesOf(await buildProgram(ALL_LOADERS)).map(fullName))(
  '%s has examples, and they parse',
  async (name) => {
    const find = (program) => leavesOf(program).find((command) => fullName(command) === name);
    const examples = examplesOf(find(await buildProgram(ALL_LOADERS)));
    expect(examples).not.toEqual([]);
    for (const example of examples) {
      const program = await buildProgram(ALL_LOADERS);
      let parsed = false;
      find(program).action(() => {
        parsed = true;
      });
      await program.parseAsync(wordsOf(example).slice(1), { from: 'user' });
      expect(parsed, example).toBe(true);
    }
  },
);

function wordsOf(example) {
  const [command] = example.split(/ [<>|] /);
  return execFileSync('sh', ['-c', `printf '%s\\0' ${command}`], { encoding: 'utf8' })
    .split('\0')
    .slice(0, -1);
}

function describe(command) {
  const help = command.createHelp();
  const row = (term, meaning) => `| \`${term}\` | ${meaning.replaceAll('"', '`').replaceAll('|', '\\|')} |`;
  const rows = [
    ...help
      .visibleArguments(command)
      .filter((argument) => argument.description)
      .map((argument) => row(argument.name(), help.argumentDescription(argument))),
    ...command.options
      .filter((option) => option.long !== '--json')
      .map((option) =>
        row(option.flags, `${option.mandatory ? 'required: ' : ''}${help.optionDescription(option)}`),
      ),
  ];
  const json = command.options.some((option) => option.long === '--json') ? ' [--json]' : '';
  const usage =
    `${fullName(command).replace('panefleet ', '')} ${command.usage().replace(/\[options\] ?/, '')}`.trim();
  return [
    `### \`${usage}${json}\``,
    command.description(),
    ...(rows.length > 0 ? [['| Takes | Meaning |', '|---|---|', ...rows].join('\n')] : []),
    ['```sh', ...examplesOf(command), '```'].join('\n'),
  ];
}

test.for(PARTS)('the outline has the commands of $part', async ({ names }) => {
  expect(childrenOf(await buildProgram(ALL_LOADERS, names[0])).map((command) => command.name())).toEqual(
    names,
  );
});
