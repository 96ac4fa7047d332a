import { spawn } from 'node:child_process';
import { failed } from '../core/problem.ts';
import { clientEnv, hung, serverFlags, tmuxProgram } from './client.ts';
import { MARKER } from './processes.ts';
import { type Command, commandLine, replyParser } from './protocol.ts';
import { LOCK_SESSION } from './session.ts';

export type ControlClient = { run(...commands: Command[]): Promise<string[]>; end(): void };

type Options = { marker: string; timeoutMs: number; onEnd(): void };
type Request = {
  expected: number;
  replies: string[];
  resolve(replies: string[]): void;
  reject(error: Error): void;
};

/** One `tmux -C` process, from its start until it exits, hangs or is ended. */
export function startControlClient(socket: string, { marker, timeoutMs, onEnd }: Options): ControlClient {
  // `-N` never starts a server. `no-output` spares both sides every byte that the panes print.
  const attach = ['attach-session', '-E', '-f', 'no-output,ignore-size', '-t', `=${LOCK_SESSION}`];
  const child = spawn(tmuxProgram(), [...serverFlags(socket), '-N', '-C', ...attach], {
    env: { ...clientEnv(), [MARKER]: marker },
    cwd: '/',
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  const waiting: Request[] = [];
  let unsent = '';
  let ended: Error | undefined;
  let silentChecks = 0;

  // Counting checks, not time, keeps a sleeping laptop or a frozen supervisor from passing for a hang.
  const watchdog = setInterval(() => {
    silentChecks = waiting.length === 0 ? 0 : silentChecks + 1;
    if (silentChecks > 3) end(hung());
  }, timeoutMs / 3);

  function end(reason: Error = failed('The connection to tmux was closed.')): void {
    if (ended) return;
    ended = reason;
    clearInterval(watchdog);
    child.kill('SIGKILL');
    child.stdin.destroy();
    child.stdout.destroy();
    onEnd();
    for (const request of waiting.splice(0)) request.reject(reason);
  }

  const parse = replyParser(({ ok, text }) => {
    silentChecks = 0;
    const request = waiting[0];
    if (!ok) waiting.shift()?.reject(failed(`tmux: ${text}`));
    else if (request && request.replies.push(text) === request.expected)
      waiting.shift()?.resolve(request.replies);
  });
  child.stdout.setEncoding('utf8').on('data', parse);
  // tmux would run an early command before the attach, which is the first thing that it answers.
  child.stdin.cork();
  child.stdout.once('data', () => child.stdin.uncork());
  child.stdin.on('error', () => end());
  child.on('error', end).on('exit', () => end());

  /** Everything asked in one turn of the event loop goes out in one write. */
  function flush(): void {
    if (!ended) child.stdin.write(unsent);
    unsent = '';
  }

  const run = (...commands: Command[]): Promise<string[]> =>
    new Promise((resolve, reject) => {
      if (ended) throw ended;
      const line = commandLine(commands);
      if (!unsent) setImmediate(flush);
      unsent += `${line}\n`;
      // `if-shell` answers twice: for itself, and for the one command of the branch that it takes.
      const expected = commands.length + commands.filter(([name]) => name === 'if-shell').length;
      waiting.push({ expected, replies: [], resolve, reject });
    });

  return { run, end };
}
