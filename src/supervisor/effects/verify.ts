import { modeOf } from '../../core/delivery/modes.ts';
import { branchOf } from '../../core/lookup.ts';
import { mergeAdvice } from '../../core/queue/races.ts';
import { targetOf } from '../../core/queue/transfers.ts';
import { describeFailure } from '../../core/ran.ts';
import type { Verification } from '../../core/results.ts';
import { baseFor } from '../../core/rules/incidents.ts';
import { leakFinding } from '../../core/rules/leaks.ts';
import type { Unit } from '../../core/state.ts';
import { shortSha } from '../../core/text.ts';
import { branchHead, isAncestor } from '../../git/branches.ts';
import { lacks } from '../../git/clashes.ts';
import { negativeControl } from '../../git/control.ts';
import { claimEvidence, type Evidence } from '../../git/evidence.ts';
import { matcher } from '../../git/globs.ts';
import { gitIdentity } from '../../git/identity.ts';
import { leaksIn } from '../../git/leaks.ts';
import { knownHeads } from '../../git/upstream.ts';
import { movedByHand } from '../branches.ts';
import type { Job } from '../context.ts';
import { runOnce, type Subject } from './check-run.ts';
import { judge, whyBaseIsRed } from './checks.ts';
import { testChanges } from './integrity.ts';

/** Asks git and the project's checks about a pinned head. */
export async function verify(job: Job, unit: Unit, sha: string): Promise<Verification> {
  const { paths, settings } = job;
  const baseSha = baseFor(job.store.run, unit);
  const [head, author] = await Promise.all([
    branchHead(paths.root, branchOf(unit)),
    unit.author ?? gitIdentity(paths.root, settings.env(unit.id)),
  ]);
  if (head && head !== sha) return { kind: 'moved', head, byHand: await movedByHand(job, unit, head) };

  const { adopted, merges } = unit.task;
  const theirs = await namedHeads(job, unit);
  const others = [...unit.github.theirs, ...theirs, ...(adopted ? [adopted] : [])];
  const claim = { startSha: unit.startSha ?? baseSha, head: sha, baseSha, others };
  const facts = await claimEvidence(paths.root, claim, author);
  // A head from an earlier run that a person merged by hand is nothing for a builder to mend.
  if (unit.attempts.length === 0 && facts.standsOn === sha) {
    const why = `BASE contains it already. To close it: panefleet park ${unit.id} --class externally-resolved --why TEXT`;
    return { kind: 'inconclusive', why };
  }
  const findings = faultsIn(facts, claim.startSha, `${author.name} <${author.email}>`, Boolean(merges));
  if (merges && !(await isAncestor(paths.root, merges.sha, sha)))
    findings.push(
      `it has not merged ${merges.branch}\nRun \`git merge ${merges.sha}\`. Do not rebase or squash.`,
    );
  const { owesMerge } = unit;
  if (owesMerge && (await lacks(paths.root, sha, owesMerge, baseSha)))
    findings.push(`it has not merged BASE at ${shortSha(owesMerge)}${mergeAdvice(job.store.run, owesMerge)}`);
  const config = settings.config();
  settings.learnSecrets(paths.root, config.copy);
  const range = {
    head: sha,
    known: [claim.startSha, baseSha, ...unit.github.theirs, ...theirs],
    copy: config.copy,
  };
  const leaks = (await leaksIn(paths.root, range)).filter(({ id }) => !unit.leaks.allowed.includes(id));
  if (leaks.length > 0) {
    const finding = leakFinding(
      unit.id,
      leaks.map(({ what }) => what),
    );
    return { kind: 'failed', findings: [finding, ...findings], leaks: leaks.map(({ id }) => id) };
  }
  if (findings.length > 0) return { kind: 'failed', findings };

  const subject = { sha, unit, name: `${unit.id}+verify` };
  const result = await judge(job, subject, facts.standsOn);
  if (result.kind === 'base-red' && facts.standsOn !== baseSha) return behindBase(job, subject, result.why);
  if (result.kind !== 'passed') return result;

  const { checks, flake, tests } = result;
  const isProtected = matcher(config.protect);
  const kept = facts.files.flatMap(({ path }) => (isProtected(path) ? path : []));
  const passed = {
    kind: 'passed' as const,
    evidence: {
      commits: facts.commits.length,
      checks,
      flaky: flake !== undefined,
      redFirst: null,
      ...(flake && { flake }),
      ...(kept.length > 0 && { protected: kept.slice(0, MOST_PROTECTED) }),
    },
    testChanges: config.checks.length > 0 ? await testChanges(job, { ...facts, unit, sha, tests }) : [],
  };
  if (!unit.task.fix || checks === 0) return passed;

  // The negative control: a test that passes without the fix shows nothing about the fix.
  const { testFiles } = config;
  const control = await negativeControl(paths, { head: sha, ...facts }, testFiles);
  const label = 'negative control: ';
  const rejected = (finding: string): Verification => ({ kind: 'failed', findings: [label + finding] });
  if (!control)
    return rejected(`a fix needs a test, and no changed file matches testFiles (${testFiles.join(', ')})`);
  const { failure } = await runOnce(job, { sha: control.sha, unit, name: `${unit.id}+control`, label });
  const named = control.testFiles.slice(0, 10).join(', ');
  if (!failure)
    return rejected(`the checks pass with only the test changes (${named}), so no test shows the bug`);
  if (failure.kind === 'setup' || failure.kind === 'probe' || failure.outcome !== 'failed')
    return { kind: 'inconclusive', why: `in the negative control, ${describeFailure(failure)}` };
  return { ...passed, evidence: { ...passed.evidence, redFirst: control.redFirst } };
}

const MOST_PROTECTED = 200;

/** The heads of the branch that BASE was cut from, and of one that the unit is to merge. Their commits are not its own. */
async function namedHeads({ paths, store: { run } }: Job, { task }: Unit): Promise<string[]> {
  const target = modeOf(run).ownsBase ? targetOf(run) : null;
  return [...(target ? await knownHeads(paths.root, target) : []), ...(task.merges ? [task.merges.sha] : [])];
}

/** The BASE that it began from is red. If BASE has been mended since, the head has only to take that in. */
async function behindBase(job: Job, subject: Subject, why: string): Promise<Verification> {
  const { run } = job.store;
  const mended = run.baseSha;
  const red = await whyBaseIsRed(job, mended, subject);
  if (red) return { kind: 'base-red', why: red };
  const finding = `the BASE that it began from fails the checks, and BASE has been mended since: ${why}`;
  return { kind: 'failed', findings: [finding + mergeAdvice(run, mended)], lacks: mended, blameless: true };
}

/** The rules tell a builder to undo with a new commit, which cannot mend this. */
const REWRITE =
  'A revert leaves them in the history. Go back with `git reset --soft` to the last commit before them, ' +
  'take out whatever came from another branch, and commit your own work again under that identity.';

function faultsIn(
  { descends, files, foreignAuthors }: Evidence,
  startSha: string,
  author: string,
  isMerge: boolean,
): string[] {
  if (!descends) return [`the head does not descend from ${shortSha(startSha)}, where the unit started`];
  return [
    // A conflict may rightly be resolved by keeping BASE's side.
    ...(files.length === 0 && !isMerge ? ['the head changes nothing of its own'] : []),
    ...foreignAuthors.map(
      (other) =>
        `it has commits by the author ${other}, and the repository's identity is ${author}\n${REWRITE}`,
    ),
  ];
}
