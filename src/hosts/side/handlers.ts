import { once } from 'node:events';
import { join } from 'node:path';
import { Writable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { extendTrust } from '../../agents/trust.ts';
import { PRIVATE, replaceFile } from '../../files/replace.ts';
import { branchHead } from '../../git/branches.ts';
import { writePack } from '../../git/packs.ts';
import { putBack } from '../../git/unfinished.ts';
import { mask } from '../../secrets/known.ts';
import { logTrouble } from '../../storage/log.ts';
import { worktreeOf } from '../../storage/places.ts';
import type { Setting } from '../../workplace/interface.ts';
import { leaveSlot } from '../../workplace/teardown.ts';
import type { Sent } from '../requests.ts';
import { forWatching } from '../travelling.ts';
import { visitHandlers } from '../visits/hosting.ts';
import { type Host, lastOf, withOutput } from './host.ts';
import { mirroringLogs } from './logs.ts';
import {
  abandon,
  dropStaleBranch,
  held,
  salvage,
  takeCommits,
  takeFiles,
  takeSettings,
} from './repository.ts';
import type { Call, Handlers } from './sessions.ts';

/** What each request does. */
export function handlersFor(host: Host, stop: () => Promise<void>): Handlers {
  const { paths, workplace, attempts } = host;
  const saidLacking = new Set<string>();
  const settingOf = (sent: Sent, { signal }: Call, onLine?: Setting['onLine']): Setting => ({
    ...host.take(sent),
    signal,
    onLine,
  });
  return {
    stop,
    async hello() {
      host.tellWorktrees();
      host.tellServers();
      return { facts: host.facts(), state: paths.state, held: await held(paths), now: Date.now() };
    },

    takeCommits: (args, call) => takeCommits(paths, args, call),
    async giveCommits({ sha, held }, { part, signal }) {
      const into = new Writable({
        write: (chunk, _, done) =>
          void part({ type: 'bytes', data: chunk.toString('base64') }).then(() => done()),
      });
      await writePack(paths.root, { wanted: [sha], held, into, signal });
      await finished(into);
    },
    takeFiles: (args) => takeFiles(paths, args),
    takeSettings: (args) => takeSettings(paths, args),
    tip: ({ branch }) => branchHead(paths.root, branch),
    salvage: (worktree) => salvage(paths, worktree),
    putBack: ({ worktree, sha }) => putBack(worktreeOf(paths, worktree), sha),
    async abandon({ worktree, given }) {
      await workplace.dev.stop(worktree);
      host.take(given);
      await leaveSlot(host.yard, worktreeOf(paths, worktree));
      await abandon(paths, worktree);
      host.tellWorktrees();
    },

    requireReady: ({ agent, setting }, call) => workplace.requireReady(agent, settingOf(setting, call)),
    prepareSandbox: (given) => workplace.prepareSandbox(host.take(given)),
    async checkout({ spec, setting }, call) {
      if (spec.worktree) await dropStaleBranch(paths, spec.worktree);
      const here = settingOf(setting, call);
      const made = await workplace.checkout(spec, here);
      if (spec.worktree) host.tellWorktrees();
      const lacking = setting.config.copy.filter(
        (entry) => !here.config.copy.includes(entry) && !saidLacking.has(entry),
      );
      for (const entry of lacking) saidLacking.add(entry);
      const warning = `its host did not get ${lacking.join(', ')} of "copy". Give the host "secrets": true, or put its own in ${paths.root} there`;
      return {
        ...made,
        warnings: [...made.warnings, ...(lacking.length > 0 ? [warning] : [])],
      };
    },
    async setUp({ spec, setting }, call) {
      const { ran } = await mirroringLogs(call, async (onLine) => ({
        ran: await workplace.setUp(spec, settingOf(setting, call, onLine)),
      }));
      return ran;
    },
    check: ({ spec, setting }, call) =>
      mirroringLogs(call, (onLine) => workplace.check(spec, settingOf(setting, call, onLine))),
    gitState: ({ path, since, aside }) => workplace.gitState(path, since, aside),

    async launch({ spec, setting, logs, isTrusted }, call) {
      for (const [name, text] of Object.entries(logs)) replaceFile(join(paths.state, name), text, PRIVATE);
      const { run, key, marker, agent, autopilot } = spec;
      const { config } = setting;
      const here = settingOf(setting, call);
      // Failing that, its dialog goes to the inbox.
      if (isTrusted)
        await extendTrust(agent, here, paths.root).catch((error) =>
          logTrouble(`telling ${agent} of your trust`, error),
        );
      const launched = await workplace.launch(spec, here);
      // The link may break before the supervisor asks for it.
      attempts.launched({
        watched: { run, key, marker, agent, since: Date.now(), config: forWatching(config) },
        stance: { quietMinutes: config.limits.quietMinutes, autopilot, isLive: true },
      });
      return launched;
    },
    adopt: (args) => workplace.adopt(args.attempts),
    observe: attempts.observe,
    stance: ({ marker, stance }) => attempts.stance(marker, stance),
    heard: ({ marker, number }) => attempts.heard(marker, number),
    drain: ({ marker }) => attempts.observed(marker).drain(),
    forget: ({ marker }) => attempts.forget(marker),
    type: ({ marker, text }, { part, body, signal }) =>
      attempts.observed(marker).send(text, async () => {
        void part({ type: 'typing' });
        await finished(body.resume());
        signal.throwIfAborted();
      }),
    nudge: ({ marker, text }) => attempts.observed(marker).nudge(text),
    pick: ({ marker, fingerprint, option }) => attempts.observed(marker).pick(fingerprint, option),
    tell: ({ attempt, answers }) => workplace.tell(attempt, answers),
    screen: async ({ attempt, colour }) => {
      const text = await workplace.screen(attempt, colour);
      return text && mask(text);
    },
    async screens(args, { part, signal }) {
      const end = workplace.streamScreens(args.attempts, (key, text) =>
        part({ type: 'frame', key, text: mask(text) }),
      );
      await once(signal, 'abort');
      end();
    },
    async close(attempt) {
      const ended = await attempts.close(attempt);
      return { ...ended, transcript: lastOf(paths.transcript(attempt.run, attempt.key)) };
    },

    discard({ attempt, given }) {
      host.take(given);
      return workplace.discard(attempt);
    },
    retire({ worktree, given }) {
      host.take(given);
      return workplace
        .retire({ ...worktree, copy: host.copiesHere(worktree.copy) })
        .finally(host.tellWorktrees);
    },
    sweep({ live, given }) {
      host.take(given);
      attempts.sweep(live);
      return workplace.sweep(live);
    },
    fastForward: ({ worktree, sha }) => workplace.fastForward(worktree, sha),
    wasMovedIn: ({ worktree, from, to }) => workplace.wasMovedIn(worktree, from, to),
    setAside: workplace.setAside,
    emptyCache: workplace.emptyCache,
    diskTaken: workplace.diskTaken,
    fullDisk: ({ said }) => workplace.fullDisk(said),

    ...visitHandlers(paths),
    visitor: workplace.visitor,
    usualLine: workplace.dev.usualLine,
    async startDev({ worktree, line, env }) {
      const server = await workplace.dev.start(worktree, line, host.withOwn(env));
      return 'transcript' in server ? withOutput(server) : server;
    },
    stopDev: ({ worktree }) => workplace.dev.stop(worktree),
  };
}
