import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { constants } from 'node:os';
import { personsEnvironment } from '../../checks/persons-environment.ts';
import { failed } from '../../core/problem.ts';
import { oneLine } from '../../core/text.ts';
import type { Env } from '../../core/words.ts';
import { findProgram } from '../../files/find-program.ts';
import { PRIVATE, replaceFile } from '../../files/replace.ts';
import { attachCommand } from '../../panes/attach.ts';
import { takeHold } from '../../panes/holds.ts';
import { signal } from '../../panes/processes.ts';
import { hasTerminfo } from '../../panes/terminfo.ts';
import { mendServer } from '../../protocol/server-record.ts';
import type { FleetPaths } from '../../storage/paths.ts';
import { worktreeOf } from '../../storage/places.ts';
import { editCommand, editorIn, pathsIn } from '../../trying/editors.ts';
import type { UnitRef } from '../../workplace/visiting.ts';
import type { Argv } from '../reach.ts';
import { visitFile } from './hosting.ts';
import type { Errand, Visit } from './visit.ts';

type Program = { argv: Argv; env: NodeJS.ProcessEnv; cwd?: string };

/** Runs on the host what a person has come for, and returns its exit status. */
export async function receiveVisit(paths: FleetPaths, packed: string): Promise<number> {
  const visit: Visit & { worktree: UnitRef } = JSON.parse(Buffer.from(packed, 'base64').toString());
  const { id, errand, terminal, worktree } = visit;
  const own = { ...process.env, ...terminal } as Env;
  if (own.TERM && !hasTerminfo(own.TERM, own)) own.TERM = 'xterm-256color';
  replaceFile(visitFile(paths, id), String(process.pid), PRIVATE);

  if (errand.for === 'pane') {
    await mendServer(paths);
    return run(attachCommand(paths.tmuxSocket, errand.marker, own), visit);
  }
  const cwd = worktreeOf(paths, worktree);
  if (!existsSync(cwd)) throw failed(`The checkout of ${worktree.unit} was deleted from ${cwd}.`);
  const env = await personsEnvironment(paths, cwd, worktree.unit, own);
  process.on('exit', await takeHold(paths.state, { pid: process.pid, checkout: cwd, what: errand.for }));
  if (errand.for === 'shell' && errand.command.length === 0 && terminal)
    console.error(oneLine(`You are in ${cwd}, with PORT=${env.PORT}. "exit" returns.${errand.remark}`));
  return run({ argv: commandFor(errand, cwd, env), env, cwd }, visit);
}

function commandFor(errand: Exclude<Errand, { for: 'pane' }>, cwd: string, env: Env): Argv {
  if (errand.for === 'shell')
    return errand.command.length > 0
      ? ['/bin/sh', '-c', 'exec "$@"', 'sh', ...errand.command]
      : [env.SHELL || '/bin/sh'];
  const theirs = editorIn({ EDITOR: errand.line });
  const editor = findProgram(theirs.program, env.PATH) ? theirs : editorIn(env);
  return editCommand(editor, pathsIn(cwd, editor, errand.files));
}

async function run({ argv: [file, ...args], ...place }: Program, visit: Visit): Promise<number> {
  const detached = !visit.terminal;
  // tmux draws on its input, and prints only a parting line.
  const output = visit.errand.for === 'pane' ? 'ignore' : 'inherit';
  const child = spawn(file, args, { ...place, detached, stdio: ['inherit', output, 'inherit'] });
  // With a terminal these reach the program by themselves.
  for (const name of ['SIGINT', 'SIGQUIT'] as const)
    process.on(name, () => detached && child.pid && signal(-child.pid, name));
  for (const name of ['SIGHUP', 'SIGTERM'] as const)
    process.on(name, () => child.pid && signal(detached ? -child.pid : child.pid, name));
  const [status, ended] = (await once(child, 'exit')) as [number | null, NodeJS.Signals];
  return status ?? 128 + constants.signals[ended];
}
