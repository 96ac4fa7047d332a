const EVENTS = ['reference-transaction', 'pre-push', 'post-merge', 'post-index-change'];

/** Options that keep hooks from running. Newer gits also take hooks from their config, whatever the path. */
export const NO_HOOKS = [
  'core.hooksPath=/dev/null',
  ...EVENTS.map((event) => `hook.${event}.enabled=false`),
].flatMap((setting) => ['-c', setting]);

/** What we run in the user's checkout all day, where a hook could disturb their work. */
export const UNASKED = ['update-ref', 'fetch', 'push', 'worktree'];
