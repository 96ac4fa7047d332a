import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { learnEntries } from '../../agents/entry-secrets.ts';
import { failed } from '../../core/problem.ts';
import type { Env } from '../../core/words.ts';
import { textOf } from '../../files/if-there.ts';
import type { Tmux } from '../../panes/connection.ts';
import type { ListedPane } from '../../panes/launch.ts';
import { recall, remember } from '../../panes/memory.ts';
import { knownSecrets, learn, learnCopies, learnEnvironment } from '../../secrets/known.ts';

import { logTrouble } from '../../storage/log.ts';
import type { FleetPaths } from '../../storage/paths.ts';
import { localWorkplace } from '../../workplace/local.ts';
import type { Owner } from '../../workplace/places.ts';
import type { DevEnd } from '../../workplace/visiting.ts';
import type { News } from '../answers.ts';
import type { HostFacts } from '../interface.ts';
import type { Given } from '../requests.ts';
import { keepAttempts } from './attempts.ts';
import { marksOf } from './marks.ts';
import type { Opening } from './relay.ts';

type Parts = { paths: FleetPaths; tmux: Tmux; panes: ListedPane[]; place: string; tell(news: News): void };

export type Host = Awaited<ReturnType<typeof openHost>>;

/** The workplace of this machine, with what it needs in place of a supervisor. */
export async function openHost({ paths, tmux, panes, place, tell }: Parts) {
  // A pane outlives the daemon, and may hold any secret that an earlier one was sent.
  learn(((await recall(tmux)) as string[] | undefined) ?? []);
  let remembered = knownSecrets().length;
  let own = process.env as Env;
  let versions = { node: '', git: '', tmux: '' };
  let latest: Given | undefined;
  const owner: Owner = {
    config() {
      if (!latest) throw failed('no config has come yet');
      return latest.config;
    },
    env: () => latest?.env ?? own,
    note: (text) => tell({ type: 'note', text }),
  };
  const workplace = localWorkplace(paths, tmux, owner);

  const tellWorktrees = (): void => tell({ type: 'worktrees', worktrees: workplace.worktrees() });
  function tellServers(): void {
    const servers = workplace.worktrees().flatMap(({ home, unit }) => {
      const view = workplace.dev.of({ home, unit });
      return view ? { home, unit, view } : [];
    });
    tell({ type: 'dev-servers', servers });
  }
  await workplace.dev.adopt({
    changed: tellServers,
    ended(unit, end) {
      const home = basename(dirname(dirname(end.transcript)));
      tell({ type: 'dev-ended', worktree: { home, unit }, end: withOutput(end) });
    },
  });

  const withOwn = (env: Env): Env => ({ ...own, ...env });
  /** Of the `copy` files, the host has those that were sent and those that a person has put here. */
  const copiesHere = (copy: string[]): string[] =>
    copy.filter((entry) => existsSync(join(paths.root, entry)));

  return {
    paths,
    workplace,
    yard: { paths, owner },
    attempts: keepAttempts({ paths, workplace, panes, tell }),
    tellWorktrees,
    tellServers,
    withOwn,
    copiesHere,
    greet(opening: Opening): void {
      ({ env: own, versions } = opening);
      learnEnvironment(own);
    },
    facts: (): HostFacts => ({
      marks: marksOf(paths),
      platform: `${process.platform}-${process.arch}`,
      versions,
      root: paths.root,
      checkouts: paths.checkouts(''),
      program: [
        process.execPath,
        ...['launch.cjs', 'host.cjs'].map((name) => join(import.meta.dirname, name)),
        place,
      ],
    }),
    /** Makes what was sent this machine's own. A teardown goes by the latest. */
    take<Taken extends Given>(given: Taken): Taken {
      const config = { ...given.config, copy: copiesHere(given.config.copy) };
      const env = withOwn(given.env);
      latest = { config, env };
      learnEnvironment(env);
      learnEntries(config, env);
      learnCopies(paths.root, config.copy);
      if (knownSecrets().length > remembered)
        remember(tmux, knownSecrets()).catch((error) => logTrouble('keeping the secrets', error));
      remembered = knownSecrets().length;
      return { ...given, config, env };
    },
  };
}

export const withOutput = ({ transcript, ...end }: DevEnd) => ({ ...end, output: lastOf(transcript) });

const MOST_TRANSCRIPT = 8 * 1024 * 1024;

export const lastOf = (transcript: string): string => textOf(transcript).slice(-MOST_TRANSCRIPT);
