import { shortSha } from '../core/text.ts';
import { someOf } from '../git/naming.ts';
import { newlyCommittedOfSetup } from '../git/setup-changes.ts';
import type { Brief } from '../protocol/attempt-folder.ts';

/** What to tell a builder whose commits have swept up what setup wrote. */
export async function setupFault({ checkout, startSha }: Brief): Promise<string | null> {
  const swept = await newlyCommittedOfSetup(checkout, startSha);
  if (swept.length === 0) return null;
  return (
    `Your commits hold what the project's setup wrote: ${someOf(swept, 20)}. ` +
    `Take each out with \`git reset ${shortSha(startSha)} -- PATH\`, and commit. If the task calls for it, run done again.`
  );
}
