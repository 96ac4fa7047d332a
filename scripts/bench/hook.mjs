import { spawnSync } from 'node:child_process';
import { standIn, startStandInFleet } from './stand-ins.mjs';
import { ms, printTable, progress, ratio } from './table.mjs';
import { bareNodeMs, median, timed } from './timing.mjs';

const beforeCommand = (command) => ({
  hook_event_name: 'PreToolUse',
  tool_name: 'Bash',
  tool_input: { command },
});

const EVENTS = [
  [
    'Before a command that is allowed',
    beforeCommand('npm test 2>&1 | tail -20 && git commit -am "Retry uploads"'),
    0,
  ],
  ['Before a command that is refused', beforeCommand('git push --force'), 2],
  ['A change of activity', { hook_event_name: 'UserPromptSubmit' }, 0],
];

export async function benchHook({ samples }) {
  progress('hooks');
  const fleet = await startStandInFleet({ builders: 1 });
  await fleet.command({ type: 'add', unit: 'hooked', prompt: 'Wait' });
  await fleet.command({ type: 'dispatch', units: ['hooked'] });
  const worker = (await standIn(fleet.dir, 'hooked')).workerCommand;
  const cwd = (await fleet.query({ type: 'detail', unit: 'hooked' })).worktree;

  const node = await bareNodeMs(samples);
  const rows = [];
  for (const [name, event, expected] of EVENTS) {
    const time = await median(samples, () =>
      timed(() => {
        const { status } = spawnSync(worker, ['hook', 'claude'], { cwd, input: JSON.stringify(event) });
        if (status !== expected) throw new Error(`The hook exited ${status}, not ${expected}.`);
      }),
    );
    rows.push([name, ms(time), ratio(time, node)]);
  }
  printTable("What a hook adds to an agent's step", [
    ['Hook', 'Median', 'Against `node -e 0`'],
    ...rows,
    ['`node -e 0`', ms(node), '1.00'],
  ]);
}
