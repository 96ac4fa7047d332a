import { configSchema } from '../../../src/core/config.ts';
import { decide } from '../../../src/core/decide.ts';
import { effectsDue } from '../../../src/core/effects.ts';
import { newRun } from '../../../src/core/evolve/evolve.ts';
import { Problem } from '../../../src/core/problem.ts';
import { beginStep } from '../../../src/core/step.ts';

const REPOSITORY = 'acme/widgets';

/** The core, with a model of GitHub and of workers that always succeed. It has no I/O and no clock. */
export function modelWorld(delivery) {
  const config = configSchema.parse({ reviewers: ['reviewer'], autoMerge: true });
  const started = {
    start: { id: 'run', base: 'main', defaultBranch: 'main', delivery },
    policy: { ...config, builder: 'builder', triager: null, checks: null },
    cap: { builders: 2, reviewers: 1, total: null },
    baseSha: 'base',
  };
  const run = newRun(started, 0);
  let last = 0;

  const world = {
    started,
    run,
    events: [],
    issues: new Set(),
    /** Open pull requests by number, ours among them. */
    pulls: new Map(),
    /** Hears of each step, with the units' states before it. */
    onStep: () => {},
    ledger: () => world.events.flatMap(({ type, text }) => (type === 'logged' ? text : [])),
    openIssue: () => world.issues.add(++last),
    openPull: (fields) =>
      world.pulls.set(++last, { number: last, sha: 'head', author: 'a', ...fields }) && last,

    feed(input) {
      const before = new Map([...run.units].map(([id, unit]) => [id, { ...unit }]));
      const step = beginStep(run, 1);
      try {
        decide(step, input);
      } catch (error) {
        if (!(error instanceof Problem) || step.events.length > 0) throw error;
      }
      world.events.push(...structuredClone(step.events));
      world.onStep({ input, before, events: step.events });
    },
    command: (command) => world.feed({ type: 'command', command, by: 'person' }),

    importAll() {
      const chosen = [...world.issues];
      const task = { prompt: 'pin', title: 'An issue', listed: [], given: [], fix: false, verification: [] };
      const issues = chosen.map((number) => ({ number, task, stranger: null }));
      world.feed({ type: 'github/imported', count: count(), labels: [], chosen, issues });
    },

    /** Carries out the effect at that place among those that are due. */
    perform(index) {
      const workers = [...run.live.values()].filter(({ pane, end }) => pane && !end);
      const due = [...effectsDue(run), ...workers.map(({ key }) => ({ type: 'work', attempt: key }))];
      if (due.length > 0) carryOut(due[index % due.length]);
    },
  };

  const count = () => ({
    api: 'model',
    repository: REPOSITORY,
    issues: [...world.issues],
    pulls: [...world.pulls.values()],
    pages: { issues: 1, pulls: 1 },
    ended: [...run.units.values()]
      .filter(({ github }) => !world.issues.has(github.issue))
      .map(({ github }) => ({ issue: github.issue, how: 'closed' })),
    merged: [],
  });

  function carryOut({ type, attempt, unit, sha, key, number, closes, draft, onto, batch, entries, alone }) {
    const { feed } = world;
    const github = run.units.get(unit)?.github;
    const results = {
      launch() {
        if (run.live.get(attempt).role === 'builder')
          feed({ type: 'start-chosen', attempt, startSha: 'base' });
        feed({ type: 'launched', attempt, pane: { id: '%1' } });
      },
      work() {
        const done = { kind: 'done', sha: attempt, summary: '', claims: [] };
        const report = attempt.includes('builder') ? done : { kind: 'verdict', pass: true, findings: [] };
        feed({ type: 'reported', attempt, report });
      },
      close: () => feed({ type: 'closure', attempt, survivors: [] }),
      verify: () =>
        feed({
          type: 'verified',
          unit,
          sha,
          logs: [],
          result: { kind: 'passed', evidence: {}, testChanges: [] },
        }),
      'github/count'() {
        if (delivery !== 'local') feed({ type: 'github/upstream-found', repository: REPOSITORY });
        feed({ type: 'github/counted', count: count(), closes });
      },
      'github/publish'() {
        const number = github.pull?.number ?? world.openPull({ closes: [github.issue], ours: true });
        feed({ type: 'github/published', unit, sha, pull: { repository: REPOSITORY, number, url: '' } });
      },
      'github/draft': () => feed({ type: 'github/draft-set', unit, draft }),
      'github/watch'() {
        const green = {
          checks: 'passed',
          pending: [],
          blocked: false,
          stale: null,
          failures: [],
          threads: [],
        };
        feed({ type: 'github/looked', unit, seen: { ...green, sha: github.pull.pushed, base: 'main' } });
      },
      'github/merge'() {
        world.pulls.delete(github.pull.number);
        world.issues.delete(github.issue);
        feed({ type: 'github/ended', unit, head: sha, base: 'main', commit: 'merged' });
      },
      'try-clashes': () => feed({ type: 'clashes-tried', unit, clashes: { sha, onto, base: [], units: [] } }),
      'make-batch': () =>
        feed({ type: 'batch-made', batch, result: entries.map(() => ({ kind: 'merged', commit: onto })) }),
      'try-merge': () => feed({ type: 'merge-tried', batch, alone, logs: [], result: { kind: 'ready' } }),
      land: () => feed({ type: 'landed', result: { kind: 'landed' } }),
      'github/fetch-rival': () => feed({ type: 'github/rival-fetched', unit, number, sha: 'head' }),
      'github/confirm'() {
        const findings = [{ path: 'a', line: 1, quote: 'a', says: 'wrong' }];
        feed({ type: 'github/confirmed', unit, sha, findings, unconfirmed: 0 });
      },
      'github/post': () => feed({ type: 'github/posted', unit, key, comment: 1, url: '' }),
    };
    results[type]();
  }

  return world;
}
