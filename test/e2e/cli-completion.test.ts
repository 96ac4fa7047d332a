import { spawnSync } from 'node:child_process';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { BINARY, makeFleet } from '../support/fleet.ts';
import { openTerminal } from '../support/terminal.ts';

/** How each shell starts with none of the user's settings, and loads the script. */
const SHELLS = {
  bash: [['--norc', '--noprofile'], 'eval "$(panefleet completion bash)"'],
  zsh: [['-f'], 'autoload compinit; compinit -u -D; source <(panefleet completion zsh)'],
  fish: [
    ['--no-config', '--private'],
    'set fish_autosuggestion_enabled 0; panefleet completion fish | source',
  ],
};

const isInstalled = (shell) => !spawnSync(shell, ['--version']).error;

for (const [shell, [flags, load]] of Object.entries(SHELLS)) {
  test.runIf(process.env.CI || isInstalled(shell))(
    `${shell} completes commands, options, values, units and files`,
    async () => {
      const fleet = makeFleet();
      await fleet.add('retry-upload');
      writeFileSync(join(fleet.repo.dir, 'task-of-the-day.md'), '');
      const bin = join(fleet.stage, 'bin');
      mkdirSync(bin);
      symlinkSync(BINARY, join(bin, 'panefleet'));
      // With this folder there, fish starts no job that reads every manual page.
      mkdirSync(join(fleet.env.HOME, '.local/share/fish/generated_completions'), { recursive: true });
      const env = { ...fleet.env, PATH: [bin, fleet.env.PATH].join(delimiter) };
      const screen = openTerminal({ argv: [shell, ...flags], cwd: fleet.repo.dir, env, columns: 160 });
      await screen.type(`${load}; echo is loaded | tr a-z A-Z\r`).shows('IS LOADED');

      for (const [typed, completed] of [
        ['panefleet disp', 'panefleet dispatch'],
        ['panefleet dispatch re', 'panefleet dispatch retry-upload'],
        ['panefleet wait a --f', 'panefleet wait a --for'],
        ['panefleet wait a --for deli', 'panefleet wait a --for delivered'],
        ['panefleet add b --after re', 'panefleet add b --after retry-upload'],
        ['panefleet add b --file task', 'panefleet add b --file task-of-the-day.md'],
        ['panefleet mission check', 'panefleet mission checkpoint'],
      ]) {
        await screen.press('Ctrl-u').type(`${typed}\t`).shows(completed);
      }
      expect(screen.text()).not.toMatch(/error|not found/i);
    },
  );
}

test('an id is offered where a goal is named, and none where one is written', async () => {
  const fleet = makeFleet();
  await fleet.add('invoices');
  expect(await fleet.ok('complete', '--', 'proposal', 'i')).toMatch(/^invoices\t/);
  expect(await fleet.ok('complete', '--', 'plan', 'i')).toBe('');
});
