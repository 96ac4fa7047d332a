import { statSync } from 'node:fs';
import { join } from 'node:path';
import { learnEntries } from '../agents/entry-secrets.ts';
import { baseConfig, configFile, userConfigFile } from '../config/read.ts';
import { watchConfig } from '../config/watch.ts';
import type { Config, SavedConfig } from '../core/config.ts';
import { changedKeys, configDiff, needsTrust, safePart } from '../core/config-change.ts';
import { addsPowers } from '../core/coordinator/powers.ts';
import { pin } from '../core/pin.ts';
import { badInput, failed, refused } from '../core/problem.ts';
import type { ConfigChange } from '../core/records.ts';
import { serially } from '../core/serially.ts';
import { oneLine } from '../core/text.ts';
import type { Env } from '../core/words.ts';
import { otherAuthorOf, wasWrittenByGit } from '../git/writer.ts';
import type { Choice } from '../storage/choice.ts';
import { storeChoice, storedChoice } from '../storage/choice.ts';
import { logTrouble } from '../storage/log.ts';
import type { FleetPaths } from '../storage/paths.ts';
import { type Resolved, resolveConfig } from './resolved-config.ts';

/** The run that the config is for, as far as this needs to know it. */
type Subject = {
  baseSha(): string;
  /** Whether something of the run's that could write to the user's checkout was running at that time. */
  wasExposed(at: number): boolean;
};

/** A save that is not in force, and why. `judged` is the stamp that the files had then. */
type Waiting = { next: Choice; why: string; judged: string };

/** How long the files that `copy`'s globs matched are taken to be the same, unless a command comes. */
const GLOBS_FRESH_MS = 2000;

const NAME = 'panefleet.json';

export type ChosenConfig = ReturnType<typeof holdConfig>;

/** The config that the person chose. It is stored, since panefleet.json is also git's to change, and a worker's. */
export function holdConfig(paths: FleetPaths, env: () => Env, onChange: () => void) {
  const { root, home, folder } = paths;
  const file = join(folder, NAME);
  let chosen = storedChoice(paths);
  let waiting: Waiting | null = null;
  let subject: Subject | undefined;
  let resolved: Resolved | undefined;
  const inTurn = <Result>(act: () => Promise<Result>) => serially('config', act);
  const watcher = watchConfig(
    home,
    () => void review().catch((error) => logTrouble('reading the config', error)),
  );

  async function choose(next: Choice, sha = subject?.baseSha()): Promise<void> {
    learnEntries(next.config, env());
    if (JSON.stringify(next) !== JSON.stringify(chosen)) storeChoice(paths, next);
    [chosen, resolved] = [next, await resolveConfig(paths, next.config, sha, resolved?.found)];
  }

  const review = (): Promise<void> =>
    inTurn(async () => {
      // With no run, nothing is chosen until one starts.
      if (!subject) return;
      const reading = watcher.refresh();
      // What waits for `trust` is shown and journalled too.
      if ('config' in reading) learnEntries(reading.config, env());
      // A stash or a switch of branch can take the file away, and its checks must not go with it.
      const saved = 'problem' in reading || (!reading.isSaved && chosen?.wasSaved) ? null : reading;
      const next = saved && { config: saved.config, wasSaved: saved.isSaved, sources: saved.sources };
      if (!next || !chosen || changedKeys(chosen.config, next.config).length === 0) {
        waiting = null;
        const kept = next ?? chosen;
        if (kept) await choose(kept);
      } else if (
        !waiting ||
        changedKeys(waiting.next.config, next.config).length > 0 ||
        stamp() !== waiting.judged
      ) {
        await judge(chosen, next);
      } else await choose(chosen);
      onChange();
    });

  const files = { own: configFile(home), user: userConfigFile() };
  const savedAt = (path: string) => statSync(path, { throwIfNoEntry: false })?.ctimeMs ?? 0;
  const stamp = () => Object.values(files).map(savedAt).join();
  const differs = (before: Choice | null, next: Choice, layer: keyof typeof files) =>
    before?.sources?.[layer] !== next.sources?.[layer];

  async function judge(before: Choice, next: Choice): Promise<void> {
    const at = stamp();
    const edited = (['own', 'user'] as const)
      .filter((layer) => differs(before, next, layer))
      .map((layer) => files[layer]);
    const byGit =
      edited.includes(files.own) &&
      ((await wasWrittenByGit(root, file)) ||
        (before.author !== undefined && (await otherAuthorOf(root, file, env())) !== null));
    await choose(before);
    // It was saved again meanwhile, and the answer may be about that.
    if (stamp() !== at) return;
    const empowers = addsPowers(before.config, next.config);
    const exposed = edited.find(
      (path) => empowers || before.doubted === savedAt(path) || subject?.wasExposed(savedAt(path)),
    );
    if (!byGit) {
      const safe = exposed ? safePart(before.config, config(), next.config) : next.config;
      const isWhole = !exposed || changedKeys(safe, next.config).length === 0;
      await choose(
        isWhole ? next : { ...next, config: safe, sources: before.sources, doubted: savedAt(exposed) },
      );
    }
    const name = !byGit && exposed === files.user ? exposed : NAME;
    const why = `${name} was changed ${byGit ? 'by git' : `while a ${empowers ? 'coordinator' : 'worker'} could have done it`}`;
    waiting =
      changedKeys(chosen?.config ?? next.config, next.config).length > 0 ? { next, why, judged: at } : null;
  }

  function fault(): string | null {
    const reading = watcher.refresh();
    if ('problem' in reading) return reading.problem;
    return !reading.isSaved && chosen?.wasSaved
      ? 'panefleet.json is gone; for the defaults, save one that holds {}.'
      : null;
  }

  function config(): Config {
    if (resolved) return resolved.config;
    throw badInput(fault() ?? 'panefleet.json cannot be read.');
  }

  /** Why the project's own commands cannot be found, where they are needed. */
  const findingFault = () => (chosen?.config.checks ? undefined : resolved?.found.fault);

  const change = (): ConfigChange | undefined =>
    waiting && chosen
      ? {
          pin: pin(JSON.stringify(waiting.next.config)),
          diff: configDiff(chosen.config, waiting.next.config),
        }
      : undefined;

  /** What a person has to be shown before anything runs. */
  const untrusted = (): string[] =>
    waiting && chosen?.author
      ? [
          strangers(chosen.author),
          ...(change()?.diff ?? []).map((line) => oneLine(line)),
          'To accept it: panefleet trust',
        ]
      : [];

  return {
    /** The config in force. Throws while there has been none. */
    config,
    hasConfig: (): boolean => resolved !== undefined,
    /** Whether its checks are the project's own, found for want of a `checks` key. */
    foundChecks: (): boolean =>
      chosen?.config.checks === undefined && Boolean(resolved?.found.lines.checks.length),
    /** Whether its setup is the project's own too. */
    foundSetup: (): boolean => chosen?.config.checks === undefined && chosen?.config.setup === undefined,
    /** What waits for `trust`. */
    change,
    /** Why panefleet.json as it is saved now is not in force. */
    problem(): string | null {
      const why = fault();
      if (why) return resolved ? `${why} The last good config stays in force.` : why;
      const unfound = findingFault();
      if (unfound) return unfound;
      if (waiting && chosen?.author)
        return `${strangers(chosen.author)} To see and accept it: panefleet trust`;
      const keys = waiting && chosen && changedKeys(chosen.config, waiting.next.config).join(', ');
      return keys
        ? `${waiting?.why}, so the run keeps its own ${keys}. To see and accept the change: panefleet trust`
        : null;
    },
    /** Resolves once the last save has been judged. */
    settled: (): Promise<void> => watcher.settled().then(review),
    holdFor(run: Subject): Promise<void> {
      subject = run;
      return review();
    },
    /** Finds the project's commands again if BASE has moved. Throws if it cannot, which must not pass for there being none. */
    async lookAt(sha: string): Promise<void> {
      if (resolved && performance.now() - resolved.expandedAt > GLOBS_FRESH_MS)
        resolved.expandedAt = performance.now();
      else if (chosen?.config.checks || sha === resolved?.found.sha) return;
      await review();
      const unfound = findingFault();
      if (unfound) throw failed(unfound);
    },
    /**
     * Starting a run is choosing the file as it is, or the defaults if there is none; but not one that waits as a worker's, or is someone else's.
     * A coordinator does not choose its own powers. Returns what does that, for its BASE.
     */
    afresh(byCoordinator = false): { config: SavedConfig; take(sha: string): Promise<void> } {
      const reading = watcher.refresh();
      if ('problem' in reading) throw badInput(reading.problem);
      const { config, isSaved: wasSaved, sources } = reading;
      const next = { config, wasSaved, sources };
      const take = (sha: string) =>
        inTurn(async () => {
          if (chosen && Object.values(files).some((path) => savedAt(path) === chosen?.doubted))
            return choose(chosen, sha);
          const known = chosen?.config ?? baseConfig();
          const asksMore = differs(chosen, next, 'own') && needsTrust(known, config);
          const author = asksMore && (await otherAuthorOf(root, file, env()));
          if (!author && byCoordinator && addsPowers(known, config)) {
            const why = `${NAME} was saved where a coordinator could have done it`;
            waiting = { next, why, judged: stamp() };
            const kept = { config: { ...config, mcp: known.mcp }, sources: chosen?.sources };
            return choose({ ...next, ...kept, doubted: savedAt(files.own) }, sha);
          }
          waiting = author ? { next, why: `${NAME} was changed by git`, judged: stamp() } : null;
          await choose(author ? { config: known, wasSaved: false, author } : next, sha);
        });
      return { config, take };
    },
    untrusted,
    requireTrusted(): void {
      if (untrusted().length > 0) throw refused(untrusted().join('\n'));
    },
    trust: (shown?: string): Promise<string[]> =>
      inTurn(async () => {
        const waits = change();
        if (shown && shown !== waits?.pin)
          throw refused('panefleet.json has changed again since you saw it.\nTo see it now: panefleet trust');
        if (waiting) await choose(waiting.next);
        waiting = null;
        return waits?.diff ?? [];
      }),
    close: watcher.close,
  };
}

const strangers = (author: string): string =>
  `${NAME} is by ${oneLine(author, 120)}, so nothing runs until you have seen it.`;
