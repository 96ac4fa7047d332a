import { spawn } from 'node:child_process';
import { delimiter, dirname } from 'node:path';
import { shellQuote } from '../../core/text.ts';
import type { Env } from '../../core/words.ts';

const PATIENCE_MS = 10_000;
const PRINT = 'console.log("%s<panefleet>%j</panefleet>", "", process.env)';
const OF_ONE_SESSION = ['SSH_CONNECTION', 'SSH_CLIENT', 'SSH_TTY', 'PWD', 'OLDPWD', 'SHLVL', '_'];

/**
 * A command that comes by SSH has read none of the files in which installers and people set PATH and keys. This gives
 * the process what its user has on logging in. Folders that only the session had stay first on PATH.
 */
export async function takeLoginEnvironment(): Promise<void> {
  const login = await askShell();
  const [session = [], theirs = []] = [process.env.PATH, login.PATH].map((path) => path?.split(delimiter));
  const folders = [
    ...session.filter((folder) => !theirs.includes(folder)),
    ...theirs,
    dirname(process.execPath),
  ];
  Object.assign(process.env, login, { PATH: [...new Set(folders)].join(delimiter) });
  for (const name of OF_ONE_SESSION) delete process.env[name];
}

function askShell(): Promise<Env> {
  const line = [process.execPath, '-e', PRINT].map(shellQuote).join(' ');
  const shell = spawn(process.env.SHELL || '/bin/sh', ['-i', '-l', '-c', line], {
    stdio: ['ignore', 'pipe', 'ignore'],
    detached: true,
    timeout: PATIENCE_MS,
    killSignal: 'SIGKILL',
  });
  let output = '';
  return new Promise<Env>((resolve) => {
    shell.stdout.setEncoding('utf8').on('data', (chunk) => {
      output += chunk;
      const printed = /<panefleet>(\{.*\})<\/panefleet>/.exec(output)?.[1];
      if (printed) resolve(JSON.parse(printed));
    });
    // What its scripts started may hold the pipe open.
    shell.on('error', () => resolve({})).on('exit', () => setTimeout(resolve, 500, {}).unref());
    shell.on('close', () => resolve({}));
  }).finally(() => shell.stdout.destroy());
}
