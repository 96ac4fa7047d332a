import type { Verification } from '../../core/inputs.ts';
import { branchOf } from '../../core/lookup.ts';
import type { CheckLog, Unit } from '../../core/state.ts';
import { shortSha } from '../../core/text.ts';
import { branchHead } from '../../git/branches.ts';
import { negativeControl } from '../../git/control.ts';
import { claimEvidence, type Evidence } from '../../git/evidence.ts';
import { gitIdentity } from '../../git/identity.ts';
import type { Context } from '../context.ts';
import { baseHead } from './checkout.ts';
import { judge, logsOf, runOnce } from './checks.ts';
import { describeFailure, failureIn } from './lines.ts';

type Verdict = { result: Verification; logs: CheckLog[] };

/** Asks git and the project's checks about a pinned head. */
export async function verify(
  context: Context,
  unit: Unit,
  sha: string,
  signal: AbortSignal,
): Promise<Verdict> {
  const { paths, settings } = context;
  const [head, baseSha, author] = await Promise.all([
    branchHead(paths.root, branchOf(unit)),
    baseHead(context),
    unit.author ?? gitIdentity(paths.root, settings.env(unit.id)),
  ]);
  if (head && head !== sha) return { result: { kind: 'moved', head }, logs: [] };

  const startSha = unit.startSha ?? baseSha;
  const facts = await claimEvidence(
    paths.root,
    { startSha, head: sha, baseSha, others: unit.github.theirs },
    author,
  );
  // A head from an earlier run that a person merged by hand is nothing for a builder to mend.
  if (unit.attempts.length === 0 && facts.standsOn === sha) {
    const why = `BASE contains it already. To close it: panefleet park ${unit.id} --class externally-resolved --why TEXT`;
    return { result: { kind: 'inconclusive', why }, logs: [] };
  }
  const findings = faultsIn(facts, startSha, `${author.name} <${author.email}>`);
  if (findings.length > 0) return { result: { kind: 'failed', findings }, logs: [] };

  const { result, logs } = await judge(
    context,
    { sha, unit, name: `${unit.id}+verify` },
    facts.standsOn,
    signal,
  );
  if (result.kind !== 'passed') return { result, logs };
  const { checks, flaky } = result;
  const evidence = { commits: facts.commits.length, checks, flaky, redFirst: null };
  if (!unit.task.fix || checks === 0) return { result: { kind: 'passed', evidence }, logs };

  // The negative control: a test that passes without the fix shows nothing about the fix.
  const { testFiles } = settings.config();
  const control = await negativeControl(paths, { head: sha, ...facts }, testFiles);
  const rejected = (finding: string): Verification => ({
    kind: 'failed',
    findings: [`negative control: ${finding}`],
  });
  if (!control) {
    return {
      result: rejected(`a fix needs a test, and no changed file matches testFiles (${testFiles.join(', ')})`),
      logs,
    };
  }
  const ran = await runOnce(context, { sha: control.sha, unit, name: `${unit.id}+control` }, signal);
  const all = [...logs, ...logsOf(context, ran, 'negative control: ')];
  const failure = failureIn(ran);
  if (!failure) {
    const tests = control.testFiles.slice(0, 10).join(', ');
    return {
      result: rejected(`the checks pass with only the test changes (${tests}), so no test shows the bug`),
      logs: all,
    };
  }
  if (failure.kind === 'setup' || failure.outcome !== 'failed') {
    return {
      result: { kind: 'inconclusive', why: `in the negative control, ${describeFailure(failure)}` },
      logs: all,
    };
  }
  return { result: { kind: 'passed', evidence: { ...evidence, redFirst: control.redFirst } }, logs: all };
}

/** The rules tell a builder to undo with a new commit, which cannot mend this. */
const REWRITE =
  'A revert leaves them in the history. Go back with `git reset --soft` to the last commit before them, ' +
  'take out whatever came from another branch, and commit your own work again under that identity.';

function faultsIn({ descends, files, foreignAuthors }: Evidence, startSha: string, author: string): string[] {
  if (!descends) return [`the head does not descend from ${shortSha(startSha)}, where the unit started`];
  return [
    ...(files.length === 0 ? ['the head changes nothing of its own'] : []),
    ...foreignAuthors.map(
      (other) =>
        `it has commits by the author ${other}, and the repository's identity is ${author}\n${REWRITE}`,
    ),
  ];
}
