import { pin } from '../core/pin.ts';
import { messageOf } from '../core/problem.ts';
import { describeGit, type GitState } from '../core/resume-packet.ts';
import { counted, duration, oneLine, plainText, shortSha } from '../core/text.ts';
import { listCheckpoints } from './checkpoints.ts';
import { contractBytes, readContract } from './contract.ts';
import type { Folder } from './folder.ts';
import type { State } from './state.ts';
import { describeVerification } from './verification.ts';

const MOST_LISTED = 5000;

/** REPORT.md. All of it comes from git and the records, but for the summary, which is quoted. */
export function report(folder: Folder, state: State, git: GitState): string {
  const checkpoints = listCheckpoints(folder, state).map(
    ({ file, at, sha }) => `- ${oneLine([file, at, sha && shortSha(sha)].filter(Boolean).join(' · '))}`,
  );
  const failures = Array.isArray(state.knownFailures) ? state.knownFailures : [];
  const sections = {
    Objective: objectiveOf(folder, state),
    Summary: plainText(state.result?.summary ?? '')
      .trim()
      .replace(/^(?=.)/gm, '> '),
    'Commits and changed files': describeGit(git, MOST_LISTED),
    Verification: verificationOf(state),
    'Browser verification': browserVerificationOf(state),
    'Known failures': failures.map((failure) => `- ${worded(failure)}`).join('\n'),
    Checkpoints: checkpoints.join('\n') || 'None were saved.',
  };
  const start = `${state.startedAt ?? 'at an unknown time'} at ${state.startSha ?? 'an unknown commit'}`;
  const blocks = [
    `# ${folder.id}: ${state.status}`,
    `Started ${oneLine(start)}; finished ${state.finishedAt}.`,
    ...Object.entries(sections).flatMap(([title, text]) => (text ? [`## ${title}`, text] : [])),
  ];
  return `${blocks.join('\n\n')}\n`;
}

/** A mission can always be given up, whatever became of its contract. */
function objectiveOf(folder: Folder, { missionSha256 }: State): string {
  try {
    const bytes = contractBytes(folder);
    const objective = readContract(folder, bytes).objective || 'None was stated.';
    const changed = missionSha256 && bytes && pin(bytes) !== missionSha256;
    return changed
      ? `${objective}\n\nmission.md has changed since the start; this is what it says now.`
      : objective;
  } catch (error) {
    return `Unknown: ${oneLine(messageOf(error))}`;
  }
}

function verificationOf({ verifications }: State): string {
  const latest = verifications.at(-1);
  if (!latest) return 'None was run.';
  const lines = latest.results.map(({ cmd, ok, exitCode, ms, log }) => {
    const failure = typeof exitCode === 'number' ? `failed with exit ${exitCode}` : 'did not run to its end';
    const facts = [(ok ?? exitCode === 0) ? 'passed' : failure, typeof ms === 'number' && duration(ms), log];
    return `\n- ${oneLine(`\`${cmd}\`: ${facts.filter(Boolean).join(' · ')}`)}`;
  });
  return `${counted(verifications.length, 'run')}; the latest was ${describeVerification(latest)}.\n${lines.join('')}`.trim();
}

function browserVerificationOf({ browserVerification: asked }: State): string {
  if (!asked) return 'Not asked for.';
  return `${asked === true ? 'Asked for' : worded(asked)}. This is advisory, and panefleet did not check it.`;
}

const worded = (value: unknown): string => oneLine(typeof value === 'string' ? value : JSON.stringify(value));
