import { decide } from '../../src/core/decide.ts';
import { effectsDue } from '../../src/core/effects.ts';
import { newRun } from '../../src/core/evolve/evolve.ts';
import { unitOf, workersOf } from '../../src/core/lookup.ts';
import { carryOver } from '../../src/core/rules/carry-over.ts';
import { beginStep } from '../../src/core/step.ts';
import { fleetView } from '../../src/core/view/fleet.ts';
import { USUAL_POLICY } from '../simulation/model/setup.ts';
import { AROUND } from '../simulation/promises/views.ts';

const AT_ONCE = ['launch', 'close', 'retire', 'try-clashes', 'make-batch'];

const shaOf = (number) => String(number).padStart(7, '0').padEnd(40, 'f');

/** The real core with nothing around it. Panes start and close at once, and so does git; all else happens when the test says so. */
export function desk({ builders = 3, reviewerSlots = 3, limits = {}, clashesOf = () => ({}), ...rest } = {}) {
  const policy = { ...USUAL_POLICY, ...rest, limits: { ...USUAL_POLICY.limits, ...limits } };
  const cap = { builders, reviewers: reviewerSlots, total: null };
  let now = 1_000_000;
  let commits = 0;
  const begin = (id) =>
    newRun(
      { start: { id, base: `${id}/integration`, delivery: 'local' }, policy, cap, baseSha: shaOf(0) },
      now,
    );
  let run = begin('first');
  const ledger = [];
  const typed = [];
  const unit = (id) => unitOf(run, id);
  const worker = (id) => workersOf(unit(id))[0].key;

  function feed(input, { closes = true } = {}) {
    const step = beginStep(run, now);
    decide(step, input);
    for (const event of step.events) {
      if (event.type === 'logged') ledger.push(event.text);
      if (event.type === 'attempt/nudged' && event.text) typed.push(event.text);
    }
    const due = effectsDue(run).filter(({ type }) => AT_ONCE.includes(type));
    const { type, attempt, unit, sha, onto, batch, entries } = due[0] ?? {};
    if (type === 'try-clashes')
      feed({
        type: 'clashes-tried',
        unit,
        clashes: { sha, onto, base: [], units: [], ...clashesOf(run, unit) },
      });
    if (type === 'make-batch') {
      const result = entries.map(() => ({ kind: 'merged', commit: shaOf(++commits) }));
      feed({ type: 'batch-made', batch, result });
    }
    if (type === 'launch') feed({ type: 'launched', attempt, pane: { id: '%1', marker: attempt, pid: 1 } });
    if (type === 'close' && closes) feed({ type: 'closure', attempt, survivors: [] });
    if (type === 'retire') feed({ type: 'retired', unit, kept: null });
  }

  const command = (type, more = {}) => feed({ type: 'command', command: { type, ...more }, by: 'ada' });
  const report = (id, report, options) => feed({ type: 'reported', attempt: worker(id), report }, options);
  const done = (id, claims = [], sha = shaOf(++commits)) =>
    report(id, { kind: 'done', sha, summary: '', claims });
  function verify(
    id,
    result = { kind: 'passed', testChanges: [], evidence: { commits: 1, checks: 0, redFirst: null } },
  ) {
    feed({ type: 'verified', unit: id, sha: unit(id).head.sha, result, logs: [] });
  }

  /** Ends the check of the first batch that has one, or of a later one. */
  function check(result = { kind: 'ready' }, place = 0) {
    const { batch, alone } = effectsDue(run).filter(({ type }) => type === 'try-merge')[place];
    feed({ type: 'merge-tried', batch, alone, result, logs: [] });
  }
  const land = () => feed({ type: 'landed', result: { kind: 'landed' } });

  return {
    check,
    land,
    run: () => run,
    ledger,
    /** What the supervisor typed into panes. */
    typed,
    unit,
    feed,
    command,
    report,
    done,
    verify,
    states: () => Object.fromEntries([...run.units.values()].map(({ id, state }) => [id, state])),
    needs: () => fleetView(run, AROUND).attention.map(({ kind, unit }) => `${kind} ${unit ?? 'run'}`),
    add(ids, { after = [], criteria = [] } = {}) {
      const task = {
        prompt: 'pin',
        title: 'a task',
        listed: [],
        given: criteria,
        fix: false,
        verification: [],
      };
      for (const id of ids.split(' ')) command('add', { unit: id, after, task });
    },
    dispatch: (ids) => command('dispatch', { units: ids.split(' ') }),
    autopilot: () => command('autopilot', { on: true }),
    die: (id, line, options) =>
      feed({ type: 'exited', attempt: worker(id), status: 1, signal: null, lastLines: [line] }, options),
    stall: (id, kind, detail = kind) =>
      feed({ type: 'stalled', attempt: worker(id), stall: kind && { kind, detail } }),
    review: (id, pass) => report(id, { kind: 'verdict', pass, findings: pass ? [] : ['too slow'] }),
    build(id, claims) {
      done(id, claims);
      verify(id);
    },
    /** Approves a built unit, and takes it through the merge queue. */
    merge(id) {
      const { sha } = unit(id).head;
      command('approve', { unit: id, sha });
      command('merge', { unit: id });
      check();
      land();
    },
    wait(minutes, input = { type: 'tick' }) {
      now += minutes * 60_000;
      feed(input);
    },
    nextRun(lacks = []) {
      const step = beginStep(begin('second'), now);
      carryOver(step, run, lacks);
      run = step.run;
    },
  };
}
