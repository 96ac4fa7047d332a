import { relative } from 'node:path';
import { reusesPasses } from '../../core/check-lines.ts';
import { passFor } from '../../core/queue/passes.ts';
import { type Checked, failureIn, type Ran } from '../../core/ran.ts';
import type { Unit } from '../../core/state.ts';
import type { Test } from '../../core/tests/names.ts';
import { shortSha } from '../../core/text.ts';
import { linesAt } from '../../git/project.ts';
import { treeOf } from '../../git/trees.ts';
import { storedTests, storeTests } from '../../storage/tests.ts';
import type { Setting } from '../../workplace/interface.ts';
import { type Job, settingOf, withheldNote } from '../context.ts';
import { checkOnHost } from '../hosts/checks.ts';
import { passKey } from './pass-key.ts';

/** `name` is unique among the checks that run at once. `label` goes before each command in the unit's logs. */
export type Subject = {
  sha: string;
  unit: Unit | null;
  name: string;
  label?: string;
  /** It is not the unit's head, so its mission's commands have nothing to say of it. */
  projectOnly?: boolean;
  /** In place of the unit's own mission's commands. */
  own?: string[];
};

/** `of` is what it is a run of. There is no `key` where a check asks to be run every time. */
export type Outcome = Checked & {
  failure: Ran | undefined;
  withheld: string;
  of?: { sha: string; key: string | null };
};

/** The last red batch: the run counts when its last entry comes to be judged, on that same commit. */
let lastFailure: Outcome | undefined;

export function keepFailure(outcome: Outcome): void {
  lastFailure = outcome;
}

/** For a first look at a commit. Whoever asks whether a result still holds has to run it. */
export async function runOrReuse(job: Job, subject: Subject): Promise<Outcome> {
  const { paths, store } = job;
  const { sha, unit } = subject;
  const prepared = await prepare(job, subject);
  const { key } = prepared;
  if (key === null) return run(job, subject, prepared);
  const failed = lastFailure;
  if (failed?.of?.sha === sha && failed.of.key === key) {
    lastFailure = undefined;
    return failed;
  }
  const pass = passFor(store.run, key);
  const tests = pass && (pass.tests > 0 ? storedTests(paths, store.run, key) : []);
  if (!pass || !tests) return run(job, subject, prepared);
  const passed =
    pass.sha === sha
      ? 'has passed the checks'
      : `has the tree that passed the checks as ${shortSha(pass.sha)}`;
  const text = `${shortSha(sha)} ${passed}, so they are not run again`;
  store.insist({ type: 'noted', unit: unit?.id ?? null, text });
  return { ran: [], tests, failure: undefined, withheld: '' };
}

/** Each run gets a clean checkout, so that none can pass on what another left behind. */
export const runOnce = async (job: Job, subject: Subject): Promise<Outcome> =>
  run(job, subject, await prepare(job, subject));

/** Only for a run that passed at the first try: a flaky tree is run again wherever it turns up. */
export async function keepPass(job: Job, { of, tests }: Outcome): Promise<void> {
  const { paths, store, signal } = job;
  if (!of) return;
  const { sha, key } = of;
  await remember(job, sha, tests);
  if (key === null || signal.aborted) return;
  if (tests.length > 0) storeTests(paths, store.run, key, tests);
  store.insist({ type: 'queue/tree-passed', pass: { key, sha, tests: tests.length } });
}

/** For a commit that has passed, and that others may be held to. */
export async function remember({ paths, store, signal }: Job, sha: string, tests: Test[]): Promise<void> {
  const tree = await treeOf(paths.root, sha);
  // Called off, it may have run other checks than the run has now.
  if (!signal.aborted) storeTests(paths, store.run, tree, tests);
}

export const knownTests = async ({ paths, store }: Job, sha: string): Promise<Test[] | undefined> =>
  storedTests(paths, store.run, await treeOf(paths.root, sha));

type Prepared = { setting: Setting; own: string[]; key: string | null };

async function prepare(job: Job, { sha, unit, projectOnly, own: given }: Subject): Promise<Prepared> {
  const tree = await treeOf(job.paths.root, sha);
  const own = given ?? ((!projectOnly && unit?.task.verification) || []);
  const setting = settingOf(job, unit?.id ?? null);
  return { setting, own, key: reusesPasses(setting.config) ? passKey(job, { tree, own, ...setting }) : null };
}

async function run(job: Job, { sha, unit, name, label = '' }: Subject, prepared: Prepared): Promise<Outcome> {
  const { paths, store, settings } = job;
  const { setting, own, key } = prepared;
  // What to install is the commit's own business: it may bring the project's first dependency.
  const found = settings.foundSetup() ? (await linesAt(paths.home, sha)).setup : [];
  const config = found.length > 0 ? { ...setting.config, setup: found } : setting.config;
  const spec = { run: store.run.id, name, sha, own };
  const checked = await checkOnHost(job, spec, { ...setting, config, onLine: job.onLine });
  for (const { command, outcome, ms, log } of unit ? checked.ran : [])
    job.logs.push({
      command: label + command,
      ok: outcome === 'passed',
      ms,
      log: relative(paths.state, log),
    });
  const failure = failureIn(checked.ran);
  if (failure && key && !job.signal.aborted && store.run.queue.passes.has(key))
    store.insist({ type: 'queue/pass-dropped', key });
  const withheld = failure ? withheldNote(job, unit?.id ?? null, failure) : '';
  return { ...checked, failure, withheld, of: { sha, key } };
}
