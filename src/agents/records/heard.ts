import { statSync } from 'node:fs';
import type { AttemptFolder } from '../../protocol/attempt-folder.ts';
import type { Entry } from './entry.ts';

const DONE = /panefleet\S*\s+done\b/i;

/**
 * Give it an attempt's entries in order, and it gives the messages that reached the model in time to act on them.
 * A CLI that stops waiting for `done` passes on what it had held back, to a model that is about to be closed.
 */
export function heardInTime(folder: AttemptFolder): (entry: Entry) => string[] {
  const said: string[] = [];
  let isReporting = false;
  return (entry) => {
    if (entry.aside || !['user', 'assistant', 'call', 'question'].includes(entry.kind)) return [];
    if (entry.kind === 'user') said.push(entry.text);
    else isReporting = entry.kind === 'call' && DONE.test(entry.input);
    // If that `done` is refused, the model's next answer shows that it goes on.
    if (said.length === 0 || (entry.kind === 'user' && isReporting)) return [];
    const fence = statSync(folder.fence, { throwIfNoEntry: false });
    return fence?.size && fence.mtimeMs < entry.at ? [] : said.splice(0);
  };
}
