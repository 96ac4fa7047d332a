import { createHmac } from 'node:crypto';
import { type BigIntStats, lstatSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { paneEnvironment } from '../../agents/environment.ts';
import { linesText } from '../../core/check-lines.ts';
import type { Config } from '../../core/config.ts';
import type { Env } from '../../core/words.ts';
import { saltOf } from '../../storage/tests.ts';
import { type Job, settingOf } from '../context.ts';
import { givenTo } from '../hosts/checks.ts';

/** These tell one shell or window of a person's from another, and nothing more. */
const OF_THE_SHELL =
  /^(_|PWD|OLDPWD|SHLVL|WINDOWID|(SSH|GPG)_TTY|I?TERM_SESSION_ID|(KITTY|ALACRITTY)_WINDOW_ID|WEZTERM_PANE|WT_SESSION)$/;

/**
 * Stands for all that a run of the checks is given. The environment may hold secrets, so it is salted: nobody can try
 * guesses against a journal.
 */
export function passKey(
  job: Job,
  { tree, own, ...setting }: { tree: string; own: string[]; config: Config; env: Env },
): string {
  const { paths, store } = job;
  const { config } = setting;
  const { sandbox, passEnv } = config;
  const { platform, env, copy } = givenTo(job, setting);
  const hash = createHmac('sha256', saltOf(paths, store.run));
  hash.update(
    JSON.stringify([
      tree,
      linesText(config),
      own,
      sandbox,
      config.cacheGb === 0,
      describe(env, passEnv),
      ...platform,
    ]),
  );
  function stamp(path: string, stats: BigIntStats | undefined): void {
    hash.update(`${path}\0${stats?.size}\0${stats?.mtimeNs}\0${stats?.ctimeNs}\0`);
    for (const child of stats?.isDirectory() ? readdirSync(path).sort() : [])
      stamp(join(path, child), lstatSync(join(path, child), IF_THERE));
  }
  for (const entry of copy) stamp(join(paths.root, entry), statSync(join(paths.root, entry), IF_THERE));
  return hash.digest('hex').slice(0, 32);
}

const IF_THERE = { bigint: true, throwIfNoEntry: false } as const;

/** The same text for two units whose checks get the same environment and sandbox. */
export function environmentOf(job: Job, unit: string): string {
  const setting = settingOf(job, unit);
  const { sandbox, passEnv } = setting.config;
  return JSON.stringify(sandbox) + describe(givenTo(job, setting).env, passEnv);
}

const describe = (env: Env, passEnv: string[]): string =>
  JSON.stringify(
    Object.entries(paneEnvironment(env, passEnv))
      .filter(([name]) => !OF_THE_SHELL.test(name))
      .sort(([a], [b]) => (a < b ? -1 : 1)),
  );
