import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { reminder } from '../../src/core/reminder.ts';
import { attemptFolder, writePresence } from '../../src/protocol/attempt-folder.ts';
import { scratch } from '../support/repo.ts';

const WORKER = join(import.meta.dirname, '../../dist/worker.cjs');
const SILENT = { exitCode: 0, stdout: '', stderr: '' };

/** An attempt's folder, and its hook as a CLI calls it. */
function attempt(role = 'builder') {
  const folder = attemptFolder(join(scratch(), "Zoë's attempt"));
  for (const dir of [folder.spool, folder.agent]) mkdirSync(dir, { recursive: true });
  writeFileSync(folder.fence, '');
  writeFileSync(folder.brief, JSON.stringify({ role, checkout: '/srv/cart', branch: 'cart' }));
  return {
    folder,
    async hook(event, ...args) {
      const input = typeof event === 'string' ? event : JSON.stringify(event);
      const argv = [WORKER, folder.dir, 'hook', ...args];
      const { exitCode, stdout, stderr } = await execa(process.execPath, argv, { input, reject: false });
      return { exitCode, stdout, stderr };
    },
    spooled: () =>
      readdirSync(folder.spool).map((name) => JSON.parse(readFileSync(join(folder.spool, name), 'utf8'))),
  };
}

const bash = (command, more = {}) => ({
  hook_event_name: 'PreToolUse',
  tool_name: 'Bash',
  cwd: '/srv/cart',
  tool_input: { command, ...more },
});

test('an allowed command leaves no trace', async () => {
  const { hook, spooled } = attempt();
  expect(await hook(bash('npm test > out.txt 2>&1'))).toEqual(SILENT);
  expect(spooled()).toEqual([]);
});

test.each([
  ['git push --force', {}],
  ['npm test', { run_in_background: true }],
  ['npm test', { is_background: true }],
])('%s %j is refused, and the agent and the supervisor hear the same reason', async (command, more) => {
  const { hook, spooled } = attempt();
  const { exitCode, stderr } = await hook(bash(command, more));
  expect(exitCode).toBe(2);
  expect(spooled()).toEqual([{ kind: 'guarded', command, why: stderr }]);
});

test('for Claude Code, the worker command is spelled out where the shell would expand it, and nothing is approved', async () => {
  const { folder, hook } = attempt();
  const rest = `done --summary 'é "$PANEFLEET"' <<'E'\n"$PANEFLEET"\nE`;
  const { stdout } = await hook(bash(`echo 🛒 && "$PANEFLEET" ${rest}`, { timeout: 5 }), 'claude');
  const command = `echo 🛒 && '${folder.command.replace("'", "'\\''")}' ${rest}`;
  expect(JSON.parse(stdout)).toEqual({
    hookSpecificOutput: { hookEventName: 'PreToolUse', updatedInput: { command, timeout: 5 } },
  });
  expect(await hook(bash('"$PANEFLEET" done'))).toEqual(SILENT);
  expect(await hook(bash('echo "$PANEFLEET_UNIT"'), 'claude')).toEqual(SILENT);
});

test('an agent that has not reported is sent back twice, and then let go', async () => {
  const { hook, spooled } = attempt('reviewer');
  const stop = { hook_event_name: 'Stop' };
  const sentBack = { exitCode: 2, stdout: '', stderr: reminder('reviewer') };
  expect([await hook(stop), await hook(stop), await hook(stop)]).toEqual([sentBack, sentBack, SILENT]);
  expect(spooled()).toMatchObject([{ kind: 'reminded' }, { kind: 'reminded' }, { activity: 'idle' }]);
});

test('an agent that has reported is not sent back', async () => {
  const { folder, hook } = attempt();
  writeFileSync(folder.fence, '[raised');
  expect(await hook({ hook_event_name: 'Stop' })).toEqual(SILENT);
});

test.each([
  ['UserPromptSubmit', {}, 'working'],
  ['PermissionRequest', {}, 'needs-input'],
  ['StopFailure', { error: 'rate_limit' }, 'throttled'],
  ['StopFailure', { error: 'authentication_failed' }, 'errored'],
])('%s %j is reported as %s', async (reason, more, activity) => {
  const { hook, spooled } = attempt();
  expect(await hook({ hook_event_name: reason, session_id: 'one', ...more })).toEqual(SILENT);
  expect(spooled()).toEqual([{ kind: 'hook', activity, reason, conversation: 'one' }]);
});

test.each(['', '{"hook_event_name": "Sto', 'null', '{"hook_event_name": "PreToolUse", "tool_input": 7}'])(
  'the input %j does not get in the way of the agent',
  async (input) => {
    expect(await attempt().hook(input)).toEqual(SILENT);
  },
);

test('a command is refused even when that cannot be reported', async () => {
  const { folder, hook } = attempt();
  rmSync(folder.spool, { recursive: true });
  expect(await hook(bash('git push --force'))).toMatchObject({ exitCode: 2 });
  expect(await hook({ hook_event_name: 'PermissionRequest' })).toEqual(SILENT);
});

test('nobody is sent back who asks a question, has a person there, or was reopened and not spoken to', async () => {
  const { folder, hook } = attempt();
  const stop = (last_assistant_message) => hook({ hook_event_name: 'Stop', last_assistant_message });
  expect(await stop('Euro or yen?')).toEqual(SILENT);

  writePresence(folder, { autopilot: true, attached: true });
  expect(await stop('It adds up.')).toEqual(SILENT);
  writePresence(folder, { autopilot: true, attached: false });

  writeFileSync(folder.brief, JSON.stringify({ role: 'builder', reopened: true }));
  expect(await stop('It adds up.')).toEqual(SILENT);
  await hook({ hook_event_name: 'UserPromptSubmit' });
  expect(await stop('It adds up. Shall I go on?')).toMatchObject({ exitCode: 2 });
});
