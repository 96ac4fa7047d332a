import type { Refusal } from '../../core/reports.ts';
import { pathRefusalIn } from '../../core/sandbox/explain.ts';
import type { AttemptFolder } from '../../protocol/attempt-folder.ts';
import type { Agent, Call } from '../adapter.ts';
import type { Entry } from '../records/entry.ts';
import { forbiddenBy, needOf } from './need.ts';
import { readTerms } from './terms.ts';

/** The end of an output is where a program says why it failed. */
const READ_BACK = 16 * 1024;

/**
 * Give it an attempt's entries in order, and it gives the refusals that they tell of. Only the command hears
 * that the kernel refused a path, and only the model that its CLI refused a call.
 */
export function recordedRefusals({ adapter }: Agent, folder: AttemptFolder): (entry: Entry) => Refusal[] {
  const terms = readTerms(folder);
  const open: Call[] = [];
  return (entry) => {
    if (entry.kind === 'user') open.length = 0;
    if (entry.kind === 'call') open.push(entry);
    if (entry.kind !== 'result' || !terms) return [];
    const call = open.shift() ?? { tool: '', input: '' };
    const text = entry.text.slice(-READ_BACK);
    const { sandbox, home } = terms;
    // A file that is read or edited may quote any error.
    const ran = !/read|grep|search|edit|write|replace|fetch/i.test(call.tool.replace('write_stdin', ''));
    return [
      sandbox && ran ? pathRefusalIn(text, sandbox.rules, home) : null,
      ...(adapter.refusedIn?.(text, call) ?? []).map((wish) =>
        wish.kind === 'tool' ? needOf(wish, terms, folder) : forbiddenBy(terms, wish),
      ),
    ].filter((refusal) => refusal !== null);
  };
}
