import { execFile } from 'node:child_process';
import { failed } from '../core/problem.ts';

export type GitOptions = {
  input?: string;
  signal?: AbortSignal;
  timeoutMs?: number;
  env?: NodeJS.ProcessEnv;
};
export type GitResult = { status: number; stdout: string; stderr: string };

const TIMEOUT_MS = 10 * 60_000;

/** Runs git in `cwd` and returns its output without the last line break. Throws if git fails. */
export async function git(cwd: string, args: string[], options?: GitOptions): Promise<string> {
  const { status, stdout, stderr } = await tryGit(cwd, args, options);
  if (status !== 0) throw failed(`git ${args[0]} failed: ${stderr.trim() || stdout.trim()}`);
  return stdout.replace(/\n$/, '');
}

/** For commands whose exit status is the answer. Throws only if git could not run to its end. */
export function tryGit(cwd: string, args: string[], options: GitOptions = {}): Promise<GitResult> {
  const { input, signal, timeoutMs = TIMEOUT_MS } = options;
  const env = { ...process.env, GIT_TERMINAL_PROMPT: '0', GIT_OPTIONAL_LOCKS: '0', ...options.env };
  return new Promise((resolve, reject) => {
    const limits = { timeout: timeoutMs, maxBuffer: 256 * 1024 * 1024 };
    const child = execFile(
      'git',
      ['-C', cwd, ...args],
      { env, signal, ...limits },
      (error, stdout, stderr) => {
        if (!error) resolve({ status: 0, stdout, stderr });
        else if (typeof error.code === 'number') resolve({ status: error.code, stdout, stderr });
        else if (error.code === 'ENOENT') reject(failed('git is not on PATH. Install it and try again.'));
        else
          reject(failed(`git ${args[0]} did not finish: ${error.killed ? 'it timed out' : error.message}`));
      },
    );
    // Git may exit without reading its input.
    child.stdin?.on('error', () => {}).end(input);
  });
}
