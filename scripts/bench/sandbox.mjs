import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadSource } from '../build/source.mjs';
import { startFleet } from './fleet.mjs';
import { run, scratch } from './processes.mjs';
import { ms, printTable, progress } from './table.mjs';
import { middle, timed, until } from './timing.mjs';

const { runLines, shellLines } = await loadSource('src/workplace/lines.ts');
const { registryHosts } = await loadSource('src/sandbox/registries.ts');
const { configSchema } = await loadSource('src/core/config.ts');

export async function benchSandbox({ samples }) {
  progress('sandbox');
  // It stands in for Claude Code, so that what is measured is our part of a start.
  const program = join(scratch(), 'bin/claude');
  mkdirSync(join(program, '..'));
  writeFileSync(program, '#!/bin/sh\n: >begun; exec sleep 3600\n', { mode: 0o755 });
  process.env.PATH = `${join(program, '..')}:${process.env.PATH}`;
  process.env.CLAUDE_CONFIG_DIR = scratch();
  const agents = Object.fromEntries(
    [true, false].flatMap((sandbox) => [
      [`built-in-${sandbox}`, { use: 'claude', sandbox }],
      [`command-${sandbox}`, { command: [program], sandbox }],
    ]),
  );
  const fleet = await startFleet({
    builders: 4 * samples,
    configOf: () => ({ agents, builder: 'built-in-true' }),
  });
  const asking = await timed(() => registryHosts(fleet.cwd, process.env));
  const worktreeOf = (unit) => join(fleet.paths.checkouts('bench'), unit);

  const dispatch = (kind) => async (sandbox, sample) => {
    const unit = `${kind}-${sandbox}-${sample}`;
    await fleet.command({ type: 'add', unit, prompt: 'Wait', agent: `${kind}-${sandbox}` });
    return timed(() =>
      Promise.all([
        fleet.command({ type: 'dispatch', units: [unit] }),
        until('the agent', () => existsSync(join(worktreeOf(unit), 'begun'))),
      ]),
    );
  };
  const check = (sandbox) => {
    const spec = { run: 'bench', name: 'bench', marker: 'bench', cwd: worktreeOf('command-false-0') };
    const setting = { config: configSchema.parse({ sandbox }), env: process.env };
    return timed(() => runLines(fleet.paths, { ...spec, lines: shellLines('check', ['true']) }, setting));
  };
  const shell = join(fleet.paths.attempt('bench', 'built-in-true-0.builder.1'), 'agent/sandbox/bash');
  const command = (sandbox) =>
    timed(() => run(sandbox ? shell : 'bash', ['-c', ':'], { cwd: worktreeOf('built-in-true-0') }));

  const rows = [];
  for (const [name, measure] of [
    ['Dispatch of a built-in agent', dispatch('built-in')],
    ['Dispatch of a `command` agent', dispatch('command')],
    ['A check of one line', check],
    ["A command in an agent's shell", command],
  ]) {
    // In turns, so that a change of load falls on both.
    const [on, off] = [[], []];
    for (let sample = 0; sample < samples; sample++) {
      off.push(await measure(false, sample));
      on.push(await measure(true, sample));
    }
    rows.push([name, ms(middle(off)), ms(middle(on))]);
  }
  printTable('What the sandbox adds', [
    ['Median', 'Without', 'With'],
    ...rows,
    ['Asking for the registries, once', '', ms(asking)],
  ]);
}
