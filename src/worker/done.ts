import { copyFileSync, realpathSync, rmSync } from 'node:fs';
import { access, constants } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { unitOf } from '../core/lookup.ts';
import { badInput, messageOf, refused } from '../core/problem.ts';
import { leadingSubject } from '../core/proposal.ts';
import type { Claim } from '../core/reports.ts';
import { delegationFaults, manifestFaults } from '../core/rules/claims.ts';
import { dirtyPaths } from '../git/dirt.ts';
import { headState } from '../git/head.ts';
import { subjectsSince } from '../git/messages.ts';
import { type Brief, MOST_REPORT_BYTES, owesPlan } from '../protocol/attempt-folder.ts';
import { setupFault } from './swept.ts';
import { finish, readArguments, readInput, requireRole, type Worker } from './worker.ts';

const MOST_TITLE = 200;

/** Refuses for whatever the builder can still mend. Otherwise it pins the head and ends the attempt. */
export async function done(worker: Worker, args: string[]): Promise<void> {
  const { brief, folder } = worker;
  requireRole(worker, 'builder', 'done');
  const { values, positionals } = readArguments(args, {
    summary: { type: 'string' },
    title: { type: 'string' },
    description: { type: 'string' },
    answer: { type: 'string' },
    manifest: { type: 'string' },
    'tests-changed': { type: 'string' },
  });
  const { manifest, summary = positionals.join(' ') } = values;
  if (brief.kind === 'research')
    return answered(
      worker,
      values.answer === undefined ? summary : await readInput(values.answer, MOST_REPORT_BYTES / 2),
    );
  if (values.answer !== undefined)
    throw badInput('--answer is for research. Say what you did with --summary.');
  const testsChanged = values['tests-changed']?.trim();
  if (testsChanged === '')
    throw badInput('--tests-changed needs your reason: why the task calls for each change to a test.');
  const title = values.title?.trim() || undefined;
  if (title && (title.includes('\n') || title.length > MOST_TITLE))
    throw badInput(
      `--title is one line of at most ${MOST_TITLE} characters. Say the rest with --description.`,
    );
  const described =
    values.description === '-' ? await readInput('-', MOST_REPORT_BYTES / 4) : values.description;
  const claims = manifest === undefined ? [] : await readManifest(manifest);

  // The manifest may lie uncommitted in the checkout, the one place where every agent may write.
  const inside = manifest && manifest !== '-' ? relative(brief.checkout, realpathSync(manifest)) : '..';
  const loose = inside.startsWith('..') ? [] : [inside];
  const [head, dirty, withManifest, subjects] = await Promise.all([
    headState(brief.checkout, brief.startSha),
    dirtyPaths(brief.checkout, [], [...brief.copied, ...loose]),
    loose.length > 0 ? dirtyPaths(brief.checkout, [], brief.copied) : [],
    title ? [] : subjectsSince(brief.checkout, brief.startSha),
  ]);
  const faults = [
    owesPlan(folder) && 'No plan was agreed. Propose yours with "$PANEFLEET" plan, and wait for the answer.',
    head.unfinished && `A ${head.unfinished} is unfinished. Finish it or abort it.`,
    head.branch !== brief.branch &&
      `You are not on your branch. Bring your commits to ${brief.branch} and switch to it.`,
    dirty.length > 0 &&
      `The tree is dirty, with uncommitted changes in: ${dirty.slice(0, 20).join(', ')}. Commit or remove them.`,
    await setupFault(brief),
    !head.changed &&
      !(brief.merges && head.sha !== brief.startSha) &&
      'There are no commits that change anything. Commit your work; if none is needed, park the unit.',
    ...(await claimFaults(brief, claims)).map((fault) => `Criteria: ${fault}.`),
    manifest === undefined &&
      brief.criteria.length > 0 &&
      'Account for every criterion with --manifest FILE, as your prompt shows.',
  ].filter(Boolean);
  if (faults.length > 0) throw refused(`done is refused, and your pane stays open.\n${faults.join('\n')}`);

  if (withManifest.length > 0) {
    copyFileSync(join(brief.checkout, inside), join(folder.dir, 'manifest.json'));
    rmSync(join(brief.checkout, inside));
  }
  const proposal = {
    title,
    description: described?.trim() || undefined,
    subject: leadingSubject(subjects)?.slice(0, MOST_TITLE),
  };
  await finish(worker, { kind: 'done', sha: head.sha, summary, ...proposal, claims, testsChanged });
}

async function answered(worker: Worker, answer: string): Promise<void> {
  const { checkout, startSha } = worker.brief;
  if (!answer.trim())
    throw badInput('Research ends with an answer: done --answer FILE, or --answer - for standard input.');
  if ((await headState(checkout, startSha)).changed)
    throw refused(
      `done is refused: research makes no commits.\nPut what they show in your answer, then: git reset --keep ${startSha}`,
    );
  await finish(worker, { kind: 'done', sha: startSha, summary: answer.trim(), claims: [] });
}

async function readManifest(file: string): Promise<Claim[]> {
  const text = await readInput(file, MOST_REPORT_BYTES / 2);
  const { manifestSchema } = await import('../core/reports.ts');
  let cause: string;
  try {
    const parsed = manifestSchema.safeParse(JSON.parse(text));
    if (parsed.success) return parsed.data.criteria;
    cause = parsed.error.issues
      .slice(0, 3)
      .map(({ path, message }) => `${path.join('.')}: ${message}`)
      .join('; ');
  } catch (error) {
    cause = messageOf(error);
  }
  throw badInput(
    `The manifest ${file} cannot be read: ${cause}\n` +
      'Its form: {"criteria": [{"id": "C1", "status": "met", "evidence": "…"}, {"id": "C2", "status": "delegated", "to": "UNIT"}]}',
  );
}

/** The supervisor judges the claims again; reading its journal here lets the builder mend them first. */
async function claimFaults(brief: Brief, claims: Claim[]): Promise<string[]> {
  const faults = manifestFaults(brief.criteria, claims);
  if (!claims.some(({ status }) => status === 'delegated')) return faults;
  faults.push(...(await (await import('./closing.ts')).closingFaults(brief)));
  // A sandbox hides the journal.
  if (await access(brief.journal, constants.R_OK).then(() => false, Boolean)) return faults;
  const { run } = (await import('../storage/journal.ts')).replayJournal(brief.journal);

  return [...faults, ...delegationFaults(run, unitOf(run, brief.unit), claims)];
}
