import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

const run = promisify(execFile);

/** Done in this process, deleting a large node_modules would hold up the event loop for seconds. */
export async function removeFolders(folders: string[]): Promise<void> {
  if (folders.length === 0) return;
  const remove = (): Promise<unknown> => run('rm', ['-rf', '--', ...folders]);
  await remove().catch(async () => {
    // Some build tools leave read-only folders.
    await run('chmod', ['-R', 'u+rwX', ...folders]).catch(() => {});
    await remove();
  });
}

/** Clones where the file system can, as APFS, btrfs and XFS do, and else copies. Never links: a write would reach both. */
export async function copyFolder(from: string, to: string): Promise<void> {
  const clone = process.platform === 'darwin' ? '-c' : '--reflink=auto';
  await run('cp', ['-a', clone, '--', from, to]).catch(async () => {
    await removeFolders([to]);
    await run('cp', ['-a', '--', from, to]);
  });
}

export const bytesIn = async (folder: string): Promise<number> =>
  Number.parseInt((await run('du', ['-sk', '--', folder])).stdout, 10) * 1024;

/** The text files under `folder` that hold `text`. */
export async function filesHolding(text: string, folder: string): Promise<string[]> {
  const options = { env: { PATH: process.env.PATH, LC_ALL: 'C' }, maxBuffer: 2 ** 28 };
  const { stdout } = await run('grep', ['-rlIF', '--null', '-e', text, '--', folder], options).catch(
    (error) => (error.code === 1 ? { stdout: '' } : Promise.reject(error)),
  );
  return stdout.split('\0').filter(Boolean);
}
