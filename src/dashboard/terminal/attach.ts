import { spawnSync } from 'node:child_process';
import type { IPty } from 'node-pty';
import { failed } from '../../core/problem.ts';
import { oneLine } from '../../core/text.ts';
import { terminalSize } from './terminal.ts';

export type Program = { argv: [string, ...string[]]; env: NodeJS.ProcessEnv };

/** Shows a pane on the terminal until its client ends, by Ctrl-q or with the pane. */
export async function attach(program: Program, recalled: AbortSignal): Promise<void> {
  const pty = await spawnInPty(program);
  if (pty) return relay(pty, recalled);

  // A child that shares the terminal with a running Node loses keys to it, so this one blocks.
  const [file, ...args] = program.argv;
  const { error, status, stderr } = spawnSync(file, args, { env: program.env, stdio: [0, 'ignore', 'pipe'] });
  if (error || status) throw cannotAttach(error?.message ?? String(stderr));
}

/** node-pty is optional: it is missing where it did not compile, and may be installed unable to spawn. */
async function spawnInPty({ argv: [file, ...args], env }: Program): Promise<IPty | null> {
  try {
    const { spawn } = await import('node-pty');
    const { width, height } = terminalSize();
    return spawn(file, args, { env, name: env.TERM, cols: width, rows: height });
  } catch {
    return null;
  }
}

async function relay(pty: IPty, recalled: AbortSignal): Promise<void> {
  const { stdin, stdout } = process;
  const type = (keys: Buffer): void => pty.write(keys);
  const resize = (): void => pty.resize(terminalSize().width, terminalSize().height);
  const end = (): void => pty.kill();
  let lastOutput = '';
  pty.onData((output) => {
    // On leaving, tmux prints a line on the screen that the person's shell will come back to.
    lastOutput = output;
    stdout.write(output.replace(PARTING_LINE, ''));
  });
  stdin.setRawMode(true).on('data', type).resume();
  stdout.on('resize', resize);
  recalled.addEventListener('abort', end);
  if (recalled.aborted) end();

  const { exitCode } = await new Promise<{ exitCode: number }>((resolve) => pty.onExit(resolve));
  recalled.removeEventListener('abort', end);
  stdout.off('resize', resize);
  stdin.off('data', type).pause().setRawMode(false);
  if (exitCode) throw cannotAttach(lastOutput);
}

const PARTING_LINE = /\[(?:detached \(from session [^\n]*\)|exited)\]\r\n$/;

const cannotAttach = (why: string): Error => failed(`The pane could not be shown: ${oneLine(why, 200)}`);
