import { mkdirSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { expect } from 'vitest';
import { BINARY } from './fleet.ts';
import { blocksIn, patternOf } from './manual.ts';
import { checkoutAt } from './repo.ts';
import { openTerminal } from './terminal.ts';

/**
 * Someone who does what the manual says, in a fleet's repository. `follow` takes Markdown, and for each of its blocks:
 *
 * - `sh`: types each line, which must succeed, or exit as its comment `# exits N` says;
 * - `text`: finds each line in what the block before has printed;
 * - one marked `file=NAME`: saves it;
 * - a table "Press | You see": does each row in the dashboard. At a row "Wait" it calls `meanwhile`.
 */
export function readerOf(fleet, { installed = false, meanwhile = () => {} } = {}) {
  const env = installed ? fleet.env : withPanefleet(fleet);
  let cwd = fleet.repo.dir;
  let screen = null;

  async function type(line) {
    if (line.startsWith('cd ')) cwd = resolve(cwd, line.slice(3));
    else if (line === 'panefleet') screen = openTerminal({ argv: [line], cwd, env, columns: 120, rows: 36 });
    else {
      const options = { cwd, env, extendEnv: false, reject: false, all: true, stdin: 'ignore' };
      const { exitCode, all } = await execa('sh', ['-c', line], options);
      const expected = Number(/# exits (\d)/.exec(line)?.[1] ?? 0);
      expect(exitCode, `${line}\n${all}\n${exitCode === expected ? '' : fleet.ledger()}`).toBe(expected);
      return `${all}\n`;
    }
    return '';
  }

  async function press(rows) {
    await screen.shows('q quit');
    for (const row of rows) {
      const [, keys, seen] = row.split('|').map((cell) => cell.trim());
      if (keys === 'Wait') await meanwhile();
      for (const [, key, text] of keys.matchAll(/`(.+?)`|"(.+?)"/g))
        key ? screen.press(key) : screen.type(text);
      if (seen) await screen.shows(patternOf(seen.slice(1, -1)));
    }
    expect((await screen.exited).exitCode).toBe(0);
  }

  /** Returns all that was printed. */
  return async function follow(markdown) {
    const printed = [];
    for (const { kind, file, body } of blocksIn(markdown)) {
      const lines = body.trim().split('\n');
      if (kind === 'file') checkoutAt(cwd).write({ [file]: body });
      if (kind === 'keys') await press(lines);
      if (kind === 'text') for (const line of lines) expect(printed.at(-1)).toMatch(patternOf(line));
      if (kind !== 'sh') continue;
      printed.push('');
      for (const line of lines) printed[printed.length - 1] += await type(line);
    }
    return printed.join('');
  };
}

/** Makes a scripted agent the reader's `claude` and `codex`, by their own config, and leaves the repository with none. */
export function standIn(fleet, agent, more = {}) {
  const config = { builder: 'claude', agents: { claude: agent, codex: agent }, ...more };
  checkoutAt(fleet.env.HOME).write({ '.config/panefleet/config.json': JSON.stringify(config) });
  fleet.repo.git('clean', '--force', 'panefleet.json');
  fleet.script({ builder: 'build', reviewer: '"$PANEFLEET" verdict pass' });
  return fleet;
}

function withPanefleet({ stage, env }) {
  const bin = join(stage, 'bin');
  mkdirSync(bin, { recursive: true });
  symlinkSync(BINARY, join(bin, 'panefleet'));
  const quietNpm = { npm_config_offline: 'true', npm_config_update_notifier: 'false' };
  return { ...env, ...quietNpm, PATH: `${bin}:${env.PATH}` };
}
