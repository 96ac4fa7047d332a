import { type ChildProcess, spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { failed } from '../core/problem.ts';
import { oneLine } from '../core/text.ts';
import { findProgram } from '../files/find-program.ts';
import { logTrouble } from '../storage/log.ts';

/**
 * Returns the switch that keeps the machine from sleeping. The inhibitor runs `cat` on a pipe from this process, so it
 * ends with it, even by SIGKILL. One that is refused is tried again with the next spell of work.
 */
export function wakefulness(): (isWanted: boolean) => void {
  let held: ChildProcess | null = null;
  let wasWanted = false;
  return (isWanted) => {
    if (isWanted === wasWanted) return;
    wasWanted = isWanted;
    held?.stdin?.destroy();
    held = isWanted ? inhibit() : null;
  };
}

function inhibit(): ChildProcess | null {
  const [program, ...args] = inhibitor();
  if (!program) return null;
  const complain = (why: unknown): void =>
    logTrouble('keeping the machine awake', failed(oneLine(String(why))));
  // With no terminal, nothing can ask for a password.
  const child = spawn(program, [...args, 'cat'], { stdio: ['pipe', 'ignore', 'pipe'], detached: true });
  child.stderr?.on('data', complain);
  return child.on('error', complain);
}

function inhibitor(): string[] {
  if (process.platform === 'darwin') return ['/usr/bin/caffeinate', '-i', '-s'];
  const program = findProgram('systemd-inhibit', process.env.PATH);
  // A container has systemd's own programs with no systemd behind them.
  if (!program || (/^(\/usr)?\/bin\//.test(program) && !existsSync('/run/systemd/system'))) return [];
  return [program, '--what=sleep', '--mode=block', '--who=panefleet', '--why=Agents are at work'];
}
