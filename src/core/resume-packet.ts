import { section } from './markdown.ts';
import { oneLine, plainText, shortSha } from './text.ts';

export type GitState = {
  /** `null` on a detached HEAD. */
  branch: string | null;
  head: string;
  dirty: string[];
  /** The work since it began, newest commit first; `null` if git does not know where it began. */
  since: {
    sha: string;
    commits: { sha: string; subject: string }[];
    files: { change: string; path: string }[];
  } | null;
};

export const CHECKPOINT_SECTIONS = [
  'MISSION OBJECTIVE',
  'CURRENT STATE',
  'PROVEN FACTS',
  'CHANGES MADE',
  'CURRENT TEST STATUS',
  'CURRENT HYPOTHESIS',
  'OPEN PROBLEMS',
  'IMPORTANT FILES',
  'NEXT EXACT ACTION',
  'CURRENT SHA',
];

/** A checkpoint is read whole by the next agent, so it has to fit in a context. */
export const MOST_CHECKPOINT_BYTES = 256 * 1024;

const MOST_LISTED = 50;

/** What a fresh agent needs to go on. Leave `contract` out where the prompt already holds the task. */
export function resumePacket(parts: {
  contract?: string | null;
  checkpoint?: string | null;
  git: GitState;
}): string {
  const { contract, checkpoint, git } = parts;
  const next = checkpoint ? nextAction(checkpoint) : null;
  const blocks = [
    contract && `# The mission\n\n${plainText(contract).trim()}`,
    `# The latest checkpoint\n\n${checkpoint ? plainText(checkpoint).trim() : 'None was saved.'}`,
    `# The git state now\n\nWhere a checkpoint and git disagree, git is right.\n\n${describeGit(git)}`,
    next && `# Begin with\n\n${next}`,
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}

/** The stamp goes first, where no section or open code fence can swallow it. */
export function stampCheckpoint(checkpoint: string, git: GitState, at: string): string {
  const tree = git.dirty.length ? `uncommitted: ${oneLine(git.dirty.join(', '))}` : 'clean tree';
  return `> Saved ${at} at ${git.head} on ${branchOf(git)}; ${tree}\n\n${plainText(checkpoint)
    .replace(/^\uFEFF/, '')
    .trim()}\n`;
}

export const missingSections = (checkpoint: string): string[] =>
  CHECKPOINT_SECTIONS.filter((title) => section(checkpoint, title, CHECKPOINT_SECTIONS) === null);

/** The NEXT EXACT ACTION section, on one line. */
export function nextAction(checkpoint: string): string | null {
  const text = section(checkpoint, 'NEXT EXACT ACTION', CHECKPOINT_SECTIONS) ?? '';
  return oneLine(text.replace(/^[ \t]*(```|~~~).*$/gm, '').replace(/^[-*+] /, ''), 500) || null;
}

/** The branch, the commits and the files as Markdown, with at most `most` lines to a list. */
export function describeGit(git: GitState, most = MOST_LISTED): string {
  const list = (title: string, lines: string[]): string => {
    const shown = lines.slice(0, most).map((line) => `\n- ${oneLine(line)}`);
    const more = lines.length > most ? `\n- and ${lines.length - most} more` : '';
    return `${title}:${shown.join('') || ' none'}${more}`;
  };
  const { since } = git;
  const work = since
    ? [
        list(
          `Commits since ${shortSha(since.sha)}`,
          since.commits.map(({ sha, subject }) => `${shortSha(sha)} ${subject}`),
        ),
        list(
          'Files changed',
          since.files.map(({ change, path }) => `${change} ${path}`),
        ),
      ]
    : ['The commit at which the work began is not in this repository.'];
  return [`HEAD is ${git.head} on ${branchOf(git)}.`, ...work, list('Uncommitted', git.dirty)].join('\n\n');
}

const branchOf = (git: GitState): string => (git.branch === null ? 'no branch' : oneLine(git.branch));
