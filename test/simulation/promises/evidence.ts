import { attemptKey } from '../../../src/core/lookup.ts';
import type { Run } from '../../../src/core/state.ts';
import { runOf } from '../model/supervisor.ts';
import { type Brief, markerOf, type Pane, type World } from '../model/world.ts';
import { Broken, type Watch } from './watch.ts';

/** What a unit really is to do, and what was really said of it. */
type Facts = {
  prompt: string;
  listed: string[];
  /** From its person, its triager and other units. */
  owed: string[];
  /** The last builder whose worker_done was taken. */
  builder: Pane | null;
  verified: Set<string>;
  /** A person has committed since, and so answers for the criteria. */
  byHand?: boolean;
  /** The verdicts since it was last rebuilt or rejected. */
  verdicts: { sha: string | null; by: string; pass: boolean; brief: Brief | null }[];
  /** Each panel of reviewers that was configured while those could be given. */
  panels: string[][];
};

/** Promises 5 and 6, judged when BASE really moves. */
export function onlyEvidenceMerges(world: World): Watch {
  const { git } = world;
  const units = new Map<string, Facts>();
  const factsOf = (unit: string) => units.get(unit) as Facts;
  const met = new Set<string>();
  const standIns = new Map<string, string | undefined>();
  const debts = new Map<string, string[]>();
  const tried = new Set<string>();

  function requireEvidence(unit: string, sha: string): void {
    const { prompt, listed, owed, builder, verified, verdicts, panels } = factsOf(unit);
    const whole = (brief: Brief | null) =>
      !brief ||
      (brief.prompt === prompt &&
        [...listed, ...owed].every((text) => brief.criteria.some((told) => told.text === text)));
    if (!verified.has(sha))
      throw new Broken(5, `${unit} goes in at ${sha}, which git and the checks never passed`);
    if (factsOf(unit).byHand) {
      for (const text of owed) met.add(text);
      return requireVerdicts();
    }
    const claims = builder?.final?.kind === 'done' ? builder.final.claims : [];
    if (!builder || !whole(builder.brief)) throw new Broken(5, `${unit} goes in, built for another task`);
    const delegated: string[] = [];
    for (const { id, text } of builder.brief.criteria) {
      const claim = claims.find((claim) => claim.id === id);
      if (!claim) throw new Broken(5, `${unit} goes in with no word on ${id}`);
      if (claim.status === 'met') met.add(text);
      else delegated.push(text);
    }
    debts.set(unit, delegated);

    requireVerdicts();

    function requireVerdicts(): void {
      const passes = verdicts
        .filter((said) => said.sha === sha && said.pass && whole(said.brief))
        .map(({ by }) => by);
      const count = (names: string[], name: string) => names.filter((other) => other === name).length;
      const passedBy = (panel: string[]) =>
        panel.length > 0 && panel.every((name) => count(passes, name) >= count(panel, name));
      if (!passes.includes('person') && !panels.some(passedBy))
        throw new Broken(6, `${unit} goes in at ${sha}, which only [${passes}] passed for its task`);
    }
  }

  function closed(pane: Pane, run: Run, moves: Set<string>): void {
    const facts = factsOf(pane.unit);
    const { final, brief } = pane;
    if (final?.kind === 'triaged') facts.owed.push(...final.criteria);
    if (final?.kind !== 'done') return;
    facts.builder = pane;
    facts.byHand = false;
    if (!moves.has('verifying')) return;
    for (const claim of final.claims) {
      const text = brief.criteria.find(({ id }) => id === claim.id)?.text as string;
      if (claim.status !== 'delegated') continue;
      if (!run.units.has(claim.to))
        throw new Broken(5, `${pane.unit} delegates to ${claim.to}, which does not exist`);
      factsOf(claim.to).owed.push(text);
    }
  }

  return {
    added({ unit, task: { prompt, listed, given } }) {
      const panels = [runOf(world).policy.reviewers];
      units.set(unit, {
        prompt,
        listed,
        owed: [...given],
        builder: null,
        verified: new Set(),
        verdicts: [],
        panels,
      });
    },
    decided({ input, events, run }) {
      if (input.type === 'config-read') {
        for (const { panels } of units.values())
          if (panels.at(-1) !== input.policy.reviewers) panels.push(input.policy.reviewers);
      }
      if (input.type === 'merge-tried' && input.result.kind === 'ready') {
        const batch = run.queue.batches.find(({ id }) => id === input.batch);
        for (const { sha } of batch?.entries ?? []) tried.add(`${sha} ${batch?.onto}`);
      }
      const command = input.type === 'command' ? input.command : undefined;
      if (command?.type === 'edit' && command.task)
        Object.assign(factsOf(command.unit), command.task, { verdicts: [] });
      if (command?.type === 'reject') factsOf(command.unit).verdicts = [];
      if (command?.type === 'approve' || command?.type === 'land')
        factsOf(command.unit).verdicts.push({ sha: command.sha, by: 'person', pass: true, brief: null });
      for (const event of events) {
        if (event.type === 'reserved') standIns.set(attemptKey(event.start), event.start.standsInFor);
        if (event.type === 'unit/merged')
          requireEvidence(event.unit, run.units.get(event.unit)?.head?.sha ?? '');
        if (event.type === 'unit/head-pinned' && event.head.byHand) factsOf(event.unit).byHand = true;
        if (event.type !== 'attempt/closed') continue;
        const pane = world.panes.get(markerOf(run, { key: event.attempt }));
        const attempt = pane && run.units.get(pane.unit)?.attempts.find(({ key }) => key === pane.key);
        const moves = events.flatMap((move) =>
          move.type === 'unit/moved' && move.unit === pane?.unit ? move.to : [],
        );
        if (pane && attempt?.end?.kind === 'reported') closed(pane, run, new Set(moves));
      }
    },
    spawning({ role, unit }) {
      if (role === 'builder') Object.assign(factsOf(unit), { verdicts: [], verified: new Set() });
    },
    finished({ final, unit, sha, key, agent: own, brief }) {
      const agent = standIns.get(key) ?? own;
      if (final?.kind === 'verdict') factsOf(unit).verdicts.push({ sha, by: agent, pass: final.pass, brief });
    },
    passed: ({ unit, sha }) => void factsOf(unit).verified.add(sha),
    pushing({ unit, sha }) {
      if (world.delivery === 'contribute') requireEvidence(unit, sha);
      else if (!factsOf(unit).verified.has(sha))
        throw new Broken(5, `${unit} pushes ${sha}, which is not verified`);
    },
    merging({ unit, sha }) {
      requireEvidence(unit, sha);
      const base = git.branches.get(world.base) as string;
      if (!world.hub.hasQueue && !tried.has(`${sha} ${base}`))
        throw new Broken(5, `the pull request of ${unit} is merged onto a BASE that it was not tried on`);
    },
    landing({ unit, sha, onto, commit }) {
      if (unit) requireEvidence(unit, sha);
      if (!git.joins(commit, [onto, sha])) throw new Broken(6, `${commit} brings more into BASE than ${sha}`);
    },
    settled(run) {
      const open = [...run.units.values()].filter(
        ({ mergeCommit, state }) => !mergeCommit && state !== 'delivered',
      );
      const isOwed = (text: string) =>
        open.some(({ task }) => task.criteria.some((owed) => owed.text === text));
      for (const [unit, texts] of debts) {
        const lost = texts.find((text) => !met.has(text) && !isOwed(text) && !run.dropped.has(unit));
        if (lost) throw new Broken(5, `${unit} delegated "${lost}", and nobody met it or owes it`);
      }
    },
  };
}
