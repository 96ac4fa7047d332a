const NO_FOLDER = 'core.hooksPath=/dev/null';

/** Options that keep hooks from running. Wherever they are given, `spawnGit` adds those of `withoutConfiguredHooks`. */
export const NO_HOOKS = ['-c', NO_FOLDER];

/** What we run in the user's checkout all day, where a hook could disturb their work. */
export const UNASKED = ['update-ref', 'fetch', 'push', 'worktree'];

export const forbidsHooks = (args: string[]): boolean => args.includes(NO_FOLDER);

/** By the PATH that git is found on. */
const takesHooksFromConfig = new Map<string | undefined, boolean>();

/** From 2.54 on git also takes hooks from its config, whatever the folder. That version turns them off only by name. */
export async function withoutConfiguredHooks(
  path: string | undefined,
  ask: (args: string[]) => Promise<string>,
): Promise<string[]> {
  if (!takesHooksFromConfig.has(path)) {
    const [, major = '3', minor = '0'] = /(\d+)\.(\d+)/.exec(await ask(['version'])) ?? [];
    takesHooksFromConfig.set(path, Number(major) > 2 || Number(minor) >= 54);
  }
  if (!takesHooksFromConfig.get(path)) return [];
  const keys = await ask(['config', '-z', '--name-only', '--get-regexp', '^hook\\..+\\.event$']);
  return [...new Set(keys.split('\0').filter(Boolean))].flatMap((key) => [
    '-c',
    key.replace(/event$/, 'enabled=false'),
  ]);
}
