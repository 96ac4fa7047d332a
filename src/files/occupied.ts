import { execFile } from 'node:child_process';
import { readdirSync, readlinkSync } from 'node:fs';
import { promisify } from 'node:util';
import { isWithin } from '../core/paths.ts';

/** The working folders of processes, as far as they lie within `root` and the system shows them. */
export async function occupiedIn(root: string): Promise<string[]> {
  const folders = process.platform === 'linux' ? fromProc() : await fromLsof();
  return folders.filter((folder) => isWithin(folder, root));
}

const fromProc = (): string[] =>
  readdirSync('/proc').flatMap((pid) => {
    try {
      return /^\d+$/.test(pid) ? readlinkSync(`/proc/${pid}/cwd`) : [];
    } catch {
      return [];
    }
  });

async function fromLsof(): Promise<string[]> {
  const { stdout } = await promisify(execFile)('/usr/sbin/lsof', ['-w', '-d', 'cwd', '-Fn'], {
    maxBuffer: 2 ** 26,
  });
  return stdout.split('\n').flatMap((line) => (line.startsWith('n') ? line.slice(1) : []));
}
