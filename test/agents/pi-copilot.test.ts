import { join } from 'node:path';
import { expect, test } from 'vitest';
import { needOf } from '../../src/agents/permissions/need.ts';
import { readTerms } from '../../src/agents/permissions/terms.ts';
import { answerCopilot } from '../../src/worker/hook/copilot.ts';
import { workplace } from './attempt.ts';

test('with no sandbox, a line runs unasked only if all that it does is granted', () => {
  const { folder } = workplace('pi', { checks: ['rm -rf dist && make'], allow: ['npx vitest'] }).launch();
  const asks = (line) => needOf({ kind: 'command', tool: 'Bash', line }, readTerms(folder), folder) !== null;
  const granted = [
    'git add -A && git commit -m "Add up; $5 off" 2>&1 | tail -3',
    `"$PANEFLEET" checkpoint --file - <<'END'\n$(not run)\nEND`,
    'npx vitest run >/dev/null; ls src',
    'rm -rf dist && make',
  ];
  const others = [
    ...[
      'git status; touch x',
      'git status >x',
      'git status $(touch x)',
      'git log "`touch x`"',
      'git statusx',
    ],
    ...[
      'git commit -F - <<END\n$(touch x)\nEND',
      '(git status) >x',
      'git diff <(touch x)',
      'PAGER=x git log',
    ],
    ...['rm -rf dist src', 'cat ~/.netrc', 'cat ../x', 'cat "$HOME"/x', 'grep -f/etc/x y', 'cat </etc/x'],
  ];
  expect(granted.filter(asks)).toEqual([]);
  expect(others.filter((line) => !asks(line))).toEqual([]);
});

test("the hook outranks none of the user's own rules for Copilot CLI", async () => {
  const args = ['--deny-tool', 'shell(git rm)', '--allow-tool=shell(make:*),stock(count)', '--banner'];
  const { folder } = workplace('copilot', { agents: { copilot: { args } } }).launch();
  const decision = { behavior: 'allow' };
  const isAnswered = async ([toolName, command]) => {
    const event = { hookName: 'permissionRequest', toolName, toolInput: { command } };
    return (
      null !==
      (await answerCopilot(folder, event, async () => ({ output: { hookSpecificOutput: { decision } } })))
    );
  };
  const calls = [
    ['bash', 'ls && git rm x'],
    ['bash', 'make all'],
    ['stock-count'],
    ['bash', 'make && git add .'],
    ['stock-sell'],
  ];
  expect(await Promise.all(calls.map(isAnswered))).toEqual([false, false, false, true, true]);
});

test('pi extends the trust in a repository to its worktrees, and the distrust too', () => {
  const { repo, home, launch } = workplace('pi');
  const flag = (decision) => {
    home.write({ '.pi/agent/trust.json': JSON.stringify({ [join(repo.dir, '..')]: decision }) });
    return launch().argv.filter((word) => word.endsWith('approve'));
  };
  expect([true, false, null].map(flag)).toEqual([['--approve'], ['--no-approve'], []]);
});
