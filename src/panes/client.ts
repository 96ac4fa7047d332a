import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { failed } from '../core/problem.ts';

export type TmuxResult = { ok: boolean; stdout: string; stderr: string };

export const TIMEOUT_MS = 15_000;

let program = 'tmux';

/** The tmux that this process runs: the one on PATH, unless the fleet's server is from before an upgrade. */
export const tmuxProgram = (): string => program;

export function useTmux(path: string): void {
  program = path;
}

/** Returns the version of the tmux on PATH, or throws with the command that installs one. */
export async function checkTmux(): Promise<string> {
  const { ok, stdout, stderr } = await runTmux(['-V']);
  if (!ok) throw failed(`tmux does not run: ${stderr}\n${installAdvice()}`);
  const version = stdout.replace(/^\S+ /, '');
  // Builds from source and OpenBSD's own tmux have no such number, and are new enough.
  const [, major = 3, minor = 2] = /^(?:next-)?(\d+)\.(\d+)/.exec(version) ?? [];
  if (Number(major) * 100 + Number(minor) >= 302) return version;
  throw failed(`tmux ${version} is too old: panefleet needs 3.2 or newer.\n${installAdvice()}`);
}

/** `-S` overrides TMUX and TMUX_TMPDIR. Without `-u`, under LANG=C, tabs and accents come back as `_`. */
export const serverFlags = (socket: string): string[] => ['-u', '-f', '/dev/null', '-S', socket];

/** What tmux needs in order to run. A server keeps its first client's environment, so no more is given. */
export function clientEnv(): NodeJS.ProcessEnv {
  const needed = /^(PATH|HOME|LANG|LC_\w+|LOCPATH|LOCALE_ARCHIVE|TERMINFO(_DIRS)?|(DY)?LD_LIBRARY_PATH)$/;
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => needed.test(name)));
}

export const isServerGone = (stderr: string): boolean =>
  /no server running|server exited|lost server|error connecting.*(No such file|refused|reset)/.test(stderr);

export const hung = (): Error =>
  failed('tmux does not answer. Check whether its server is stopped or stuck.');

/** Runs one short-lived tmux client. Throws only if tmux is missing or does not answer. */
export function runTmux(
  args: string[],
  { input = '', timeoutMs = TIMEOUT_MS, tmux = program } = {},
): Promise<TmuxResult> {
  return new Promise((resolve, reject) => {
    const options = { env: clientEnv(), cwd: '/', timeout: timeoutMs, killSignal: 'SIGKILL' } as const;
    const child = execFile(tmux, args, options, (error, stdout, stderr) => {
      if (error?.code === 'ENOENT') reject(failed(`tmux is not on PATH.\n${installAdvice()}`));
      else if (error?.killed) reject(hung());
      else resolve({ ok: !error, stdout: stdout.trim(), stderr: stderr.trim() || (error?.message ?? '') });
    });
    // tmux may exit without reading its input.
    child.stdin?.on('error', () => {}).end(input);
  });
}

const INSTALLERS = {
  'apt-get': 'sudo apt-get install tmux',
  dnf: 'sudo dnf install tmux',
  yum: 'sudo yum install tmux',
  pacman: 'sudo pacman -S tmux',
  zypper: 'sudo zypper install tmux',
  apk: 'sudo apk add tmux',
};

function installAdvice(): string {
  const isHere = (program: string): boolean =>
    ['/usr/bin', '/sbin'].some((dir) => existsSync(`${dir}/${program}`));
  const command =
    process.platform === 'darwin'
      ? 'brew install tmux'
      : Object.entries(INSTALLERS).find(([program]) => isHere(program))?.[1];
  return `Install tmux 3.2 or newer${command ? `: ${command}` : ' with your package manager.'}`;
}
