import { badInput, refused } from '../core/problem.ts';
import { shortSha } from '../core/text.ts';
import { PARK_CLASSES } from '../core/words.ts';
import { dirtyPaths } from '../git/dirt.ts';
import { headState } from '../git/head.ts';
import { someOf } from '../git/naming.ts';
import { throwawaySha } from '../git/throwaway.ts';
import type { Brief } from '../protocol/attempt-folder.ts';
import { finish, readArguments, requireRole, type Worker } from './worker.ts';

const texts = { type: 'string', multiple: true } as const;
const said = (values: string[] = []): string[] => values.filter((value) => value.trim());

export async function verdict(worker: Worker, args: string[]): Promise<never> {
  const { values, positionals } = readArguments(args, {
    finding: texts,
    criterion: texts,
    size: { type: 'string' },
    evidence: { type: 'string', default: '' },
    fix: { type: 'boolean', default: false },
  });
  const [word, extra] = positionals;
  if (extra !== undefined)
    throw badInput(`"${extra}" belongs to no option.\nPut a finding after --finding, in quotes.`);
  if (word === 'build') {
    requireRole(worker, 'triager', 'verdict build');
    const size = (['S', 'M', 'L'] as const).find((known) => known === values.size?.toUpperCase());
    if (!size) throw badInput('verdict build needs --size S, M or L.');
    return finish(worker, {
      kind: 'triaged',
      size,
      fix: values.fix,
      criteria: said(values.criterion),
      evidence: values.evidence,
    });
  }
  if (word !== 'pass' && word !== 'fail')
    throw badInput('A verdict is pass, fail or build.\nSee: "$PANEFLEET" --help');
  requireRole(worker, 'reviewer', `verdict ${word}`);
  const findings = said(values.finding);
  if (word === 'fail' && findings.length === 0)
    throw badInput('verdict fail needs a finding.\nAdd --finding TEXT for each defect.');
  if (word === 'pass') await requireUnchanged(worker.brief);
  return finish(worker, { kind: 'verdict', pass: word === 'pass', findings });
}

export function park(worker: Worker, args: string[]): Promise<never> {
  const { values } = readArguments(args, { class: { type: 'string' }, why: { type: 'string', default: '' } });
  // code-closed is for merged work, which no worker's is.
  const classes = PARK_CLASSES.filter((known) => known !== 'code-closed');
  const kind = classes.find((known) => known === values.class);
  if (!kind) throw badInput(`park needs --class, one of: ${classes.join(', ')}.`);
  if (!values.why.trim())
    throw badInput('park needs --why: the decision or the fact that the unit waits on.');
  return finish(worker, { kind: 'park', class: kind, why: values.why });
}

/** A pass merges the commit, and nothing that the reviewer did to its own copy of it. */
async function requireUnchanged({ checkout, copied }: Brief): Promise<void> {
  const [head, dirty] = await Promise.all([headState(checkout), dirtyPaths(checkout, [], copied)]);
  const sha = throwawaySha(checkout) ?? head.sha;
  const changes = [
    head.sha !== sha && `HEAD is at ${shortSha(head.sha)}, and the work under review is ${shortSha(sha)}.`,
    dirty.length > 0 && `These files are changed or new: ${someOf(dirty, 20)}.`,
  ].filter(Boolean);
  if (changes.length === 0) return;
  throw refused(
    `verdict pass is refused, because your checkout has changed. Nothing that you do there is merged.\n${changes.join('\n')}\n` +
      'If the work needed your change, say so with: "$PANEFLEET" verdict fail --finding TEXT\n' +
      `If not, run \`git switch --force --detach ${shortSha(sha)}\`, delete the new files, and judge the work as it is.`,
  );
}
