import { requireProposable } from '../core/goals/check.ts';
import { badInput, messageOf, refused } from '../core/problem.ts';
import { MOST_REPORT_BYTES } from '../protocol/attempt-folder.ts';
import { finish, readArguments, readInput, report, type Worker } from './worker.ts';

/** A planner's report. A builder's is no end of its attempt. */
export async function proposeUnits(worker: Worker, args: string[]): Promise<void> {
  const { role, ids = { units: [], reserved: [] } } = worker.brief;
  if (role !== 'planner' && role !== 'builder')
    throw refused(`propose-units is for planners and builders, and you are a ${role}.`);
  const { file } = readArguments(args, { file: { type: 'string' } }).values;
  if (file === undefined) throw badInput('propose-units needs --file FILE, or --file - for standard input.');
  const text = await readInput(file, MOST_REPORT_BYTES / 2);
  const { parseProposal } = await import('../core/goals/parse.ts');
  try {
    const { plan } = parseProposal(text, file === '-' ? 'The standard input' : file);
    requireProposable(plan, ids);
    if (role === 'planner') await finish(worker, { kind: 'proposed', plan });
    report(worker, { kind: 'proposed', plan });
  } catch (error) {
    throw refused(`propose-units is refused, and your pane stays open.\n${messageOf(error)}`);
  }
  console.log(
    'Proposed: a person decides on it. Go on with your own task.\nIf you propose again, that replaces this proposal, so repeat what should stay.',
  );
}
