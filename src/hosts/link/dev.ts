import { existsSync } from 'node:fs';
import type { Env } from '../../core/words.ts';
import { PRIVATE, replaceFile } from '../../files/replace.ts';
import { mask } from '../../secrets/known.ts';
import type { FleetPaths } from '../../storage/paths.ts';
import type { DevEnd, DevListener, DevServers, UnitRef } from '../../workplace/visiting.ts';
import type { Forwards } from '../visits/forwards.ts';
import type { Link } from './link.ts';

/** A host's dev servers. `sendable` gives what may travel of an environment. */
export function devOver(
  link: Link,
  paths: FleetPaths,
  forwards: Forwards,
  sendable: (env: Env) => Env,
): DevServers {
  let listener: DevListener | undefined;

  function mirrored(
    { home, unit }: UnitRef,
    { output, ...end }: Omit<DevEnd, 'transcript'> & { output: string },
  ) {
    const transcript = paths.transcript(home, `${unit}.dev`);
    if (existsSync(paths.journal(home))) replaceFile(transcript, mask(output), PRIVATE);
    return { ...end, transcript };
  }

  link.onNews((news) => {
    if (news.type === 'dev-ended') listener?.ended(news.worktree.unit, mirrored(news.worktree, news.end));
    if (news.type !== 'dev-servers') return;
    void forwards.follow(news.servers).then(() => listener?.changed());
  });

  return {
    of: forwards.of,
    async adopt(given) {
      listener = given;
    },
    usualLine: (worktree) => link.ask('usualLine', worktree),
    async start(worktree, line, env) {
      const server = await link.ask('startDev', { worktree, line, env: sendable(env) });
      await forwards.settled();
      return 'output' in server
        ? mirrored(worktree, server)
        : (forwards.of(worktree) ?? { ...server, address: null });
    },
    stop: (worktree) => link.ask('stopDev', { worktree }).finally(forwards.settled),
  };
}
