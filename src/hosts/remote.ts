import { isTrustedBy } from '../agents/trust.ts';
import { oneLine } from '../core/text.ts';
import { PRIVATE, replaceFile } from '../files/replace.ts';
import { commitsAmong } from '../git/packs.ts';
import { mask } from '../secrets/known.ts';
import { guarded } from '../storage/log.ts';
import type { Setting, WorktreeRef } from '../workplace/interface.ts';
import type { RemoteOptions, RemoteWorkplace } from './interface.ts';
import { carryCommits } from './link/commits.ts';
import { devOver } from './link/dev.ts';
import { furnisher } from './link/furnish.ts';
import { type Connection, holdLink } from './link/link.ts';
import { mirrorLogs, withNamedLogs } from './link/logs.ts';
import { observeOver } from './link/observe.ts';
import type { Given, Sent } from './requests.ts';
import { travelling } from './travelling.ts';
import { forwardDevServers } from './visits/forwards.ts';
import { visitsOver } from './visits/over.ts';

/** Returns at once, and connects meanwhile. */
export function remoteWorkplace(options: RemoteOptions): RemoteWorkplace {
  const { paths, name, secrets, owner } = options;
  const link = holdLink(options);
  const { ask } = link;
  const { send, fetch, fetched } = carryCommits(link, options);
  const furnish = furnisher(link, options);
  const { observe, closing } = observeOver(link, fetch);
  const forwards = forwardDevServers(link, paths, name);
  const streams = new Set<(connection: Connection) => void>();
  let worktrees: WorktreeRef[] = [];
  link.onUp((connection) => {
    for (const start of streams) start(connection);
  });
  link.onNews((news) => {
    if (news.type === 'worktrees') ({ worktrees } = news);
    if (news.type === 'note') owner.note(`on ${name}, ${oneLine(news.text)}`);
  });

  const sent = (setting: Setting, agent?: string): Sent => ({
    ...travelling(setting, secrets, agent),
    unit: setting.unit,
    baseSha: setting.baseSha,
  });
  /** For a teardown. */
  const givenFor = (unit: string | null): Given =>
    travelling({ config: owner.config(), env: owner.env(unit) }, secrets);
  const prepare = (sha: string, setting: Setting) =>
    Promise.all([send([sha, setting.baseSha]), furnish(setting)]);
  const onHost = (path: string): string => `${name}:${path}`;

  return {
    link: link.state,
    visits: visitsOver(link, options.reach, send),
    send,
    fetch,
    tip: async (branch) => fetched(await ask('tip', { branch })),
    salvage: async (worktree) => fetched(await ask('salvage', worktree)),
    putBack: (worktree, sha) => send([sha]).then(() => ask('putBack', { worktree, sha })),
    abandon: async (worktree) => ask('abandon', { worktree, given: givenFor(worktree.unit) }),
    disconnect: ({ stop } = {}) =>
      link.leave(stop ? ({ ask }) => ask('stop', null) : undefined).finally(() => forwards.close(stop)),

    async requireReady(agent, setting) {
      // What the checkout will need travels meanwhile.
      await Promise.all([
        ask('requireReady', { agent, setting: sent(setting, agent) }),
        prepare(setting.baseSha, setting),
      ]);
    },
    prepareSandbox: async (given) => ask('prepareSandbox', travelling(given, secrets)),
    async checkout(spec, setting) {
      await prepare(spec.sha, setting);
      return ask('checkout', { spec, setting: sent(setting) }, { signal: setting.signal });
    },
    async setUp(spec, setting) {
      const logs = mirrorLogs(paths, spec.run, `${spec.key}.setup`, setting);
      return logs.placed(await ask('setUp', { spec, setting: sent(setting) }, logs));
    },
    async check(spec, setting) {
      await prepare(spec.sha, setting);
      const logs = mirrorLogs(paths, spec.run, spec.name, setting);
      const checked = await ask('check', { spec, setting: sent(setting) }, logs);
      return { ...checked, ran: logs.placed(checked.ran) };
    },
    gitState: (path, since, aside) => ask('gitState', { path, since, aside }),

    async launch(spec, setting) {
      const { ask, state } = await link.connection();
      const request = { ...withNamedLogs(paths, spec, state), setting: sent(setting, spec.agent) };
      const isTrusted = isTrustedBy(spec.agent, setting, [paths.main, paths.root]);
      return ask('launch', { ...request, isTrusted }, { signal: setting.signal });
    },
    async adopt(attempts) {
      const { found, strays } = await ask('adopt', { attempts });
      return { found: found.map(({ pane, fenced }) => ({ pane, fenced })), strays };
    },
    observe,
    tell: (attempt, answers) => ask('tell', { attempt, answers }),
    screen: (attempt, colour) => ask('screen', { attempt, colour }),
    streamScreens(attempts, onFrame) {
      const over = new AbortController();
      const keys = new Set(attempts.map(({ key }) => key));
      const start = ({ ask }: Connection): void =>
        void ask(
          'screens',
          { attempts },
          {
            signal: over.signal,
            onPart: (part) => part.type === 'frame' && keys.has(part.key) && onFrame(part.key, part.text),
          },
        ).catch(() => {});
      const connection = link.current();
      if (connection) start(connection);
      streams.add(start);
      return () => {
        streams.delete(start);
        over.abort();
      };
    },
    async close(attempt) {
      const { transcript, ...ended } = await closing(attempt.marker, ({ ask }) => ask('close', attempt));
      const save = guarded(`saving the transcript of ${attempt.key}`, replaceFile);
      if (transcript) save(paths.transcript(attempt.run, attempt.key), mask(transcript), PRIVATE);
      return ended;
    },

    discard: async (attempt) => ask('discard', { attempt, given: givenFor(null) }),
    async fastForward(worktree, sha) {
      await send([sha]);
      return ask('fastForward', { worktree, sha });
    },
    wasMovedIn: (worktree, from, to) => ask('wasMovedIn', { worktree, from, to }),
    async retire(worktree) {
      await send(await commitsAmong(paths.root, worktree.safe));
      return ask('retire', { worktree, given: givenFor(worktree.unit) });
    },
    async setAside(worktree) {
      const text = await ask('setAside', worktree);
      return text && `on ${name}, ${text}`;
    },
    sweep: async (live) => ask('sweep', { live, given: givenFor(null) }),
    emptyCache: () => ask('emptyCache', null),
    worktrees: () => worktrees,
    diskTaken: async () =>
      (await ask('diskTaken', null)).map((each) => ({ ...each, path: onHost(each.path) })),
    // `worktrees` in the config names a place on this machine.
    async moveCheckouts() {},
    async fullDisk(said) {
      const folder = await ask('fullDisk', { said });
      return folder && onHost(folder);
    },

    visitor: (worktree) => ask('visitor', worktree),
    dev: devOver(link, paths, forwards, (env) => travelling({ config: owner.config(), env }, secrets).env),
  };
}
