import { badInput, messageOf } from '../core/problem.ts';

/** As git's -C: each is relative to the one before it, an empty one changes nothing, and all later paths count from there. */
export function enterFolders(folders: string[]): void {
  for (const folder of folders.filter(Boolean)) {
    try {
      process.chdir(folder);
    } catch (error) {
      const why = /: ([^,]+),/.exec(messageOf(error))?.[1] ?? messageOf(error);
      throw badInput(`-C cannot go to ${folder}: ${why}.\nGive it a folder of a repository.`);
    }
    process.env.PWD = process.cwd();
  }
}

export const asksForDashboard = (args: string[]): boolean =>
  withoutFolders(args).words.every((word) => word === '--all');

/** Sets each `-C DIR` apart, for the words up to a command's name, among which no other option takes a value. */
export function withoutFolders(args: string[]): { folders: string[]; words: string[] } {
  const at = args.indexOf('-C');
  const folder = at < 0 ? undefined : args[at + 1];
  if (folder === undefined) return { folders: [], words: args };
  const { folders, words } = withoutFolders(args.slice(at + 2));
  return { folders: [folder, ...folders], words: [...args.slice(0, at), ...words] };
}
