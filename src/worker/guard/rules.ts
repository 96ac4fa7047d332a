/** What the command guard, git's wall and the sandbox enforce, in the words that a worker's prompt gives. */
export const GUARD_RULES = `- Run every command in the foreground and wait for it: no \`&\` without a \`wait\`, no nohup or setsid, no background option of a tool. If you end your turn while something runs, nobody wakes you.
- Write only inside your working copy and the temp folder. You may read anywhere.
- Never force-push, and never run \`git reset --hard\`. Undo with a new commit, \`git revert\` or \`git restore\`.
- Stay on your own branch. Git lets you make, move or push no other, and your stash is your own. Do not merge pull requests: your work is merged after review.`;

/** Also the answer to a tool call that asks for the background by an option, where no shell line shows it. */
export const BACKGROUND_REFUSAL =
  'Background commands are not allowed: if your turn ends while one runs, nobody wakes you. ' +
  'Run it in the foreground with a long timeout. For a server and its tests, use one command: ' +
  '`server & run-tests; kill $!; wait`.';
