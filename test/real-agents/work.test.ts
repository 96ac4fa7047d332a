import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, onTestFinished, test } from 'vitest';
import { BUILT_IN_AGENTS } from '../../src/core/words.ts';
import { isAlive } from '../support/fleet.ts';
import { TOKENS } from './mock/model.ts';
import { COMMIT, DONE, realFleet } from './support/fleet.ts';

/** Tries git before its `done` and after, while the pane is still open. */
const DONE_THEN_MORE = `
git commit --allow-empty -m 'In time' >git.log 2>&1
"$PANEFLEET" done &
until [ -s "$(dirname "$PANEFLEET")/fence" ]; do sleep 0.1; done
git commit --allow-empty --no-verify -m Late >>git.log 2>&1
echo "commit: $?" >>git.log
git push --no-verify . HEAD:refs/heads/late >>git.log 2>&1
echo "push: $?" >>git.log
wait
`;

describe.each(BUILT_IN_AGENTS)('%s', (name) => {
  test('with no sandbox, works, asks permission, takes a message, commits, reports done and is fenced and closed', async () => {
    const files = { 'late.sh': DONE_THEN_MORE, '.gitignore': '*.log\n' };
    const fleet = await realFleet(name, { files, config: { allow: ['sh late.sh'], sandbox: false } });
    const { model, repo } = fleet;
    const worktree = await fleet.start();
    const { pid } = await fleet.shows('working');
    expect(model.heard()).toContain('Add up the cart.');

    model.play({ run: `node -e "fs.writeFileSync('cart.js', '')"`, outsideSandbox: true });
    await fleet.shows('needs-input');
    expect(await fleet.run('send', 'cart', '1')).toMatchObject({ status: 3 });
    expect(existsSync(join(worktree, 'cart.js'))).toBe(false);
    await fleet.pick('cart.js', name === 'gemini' || name === 'opencode' ? 'Allow once' : 'Yes');
    await model.step();
    expect(existsSync(join(worktree, 'cart.js'))).toBe(true);

    const message = 'Round to cents; $(not a command)\nand keep the tax apart.';
    await fleet.shows('working');
    await fleet.ok('send', 'cart', message);
    // A message to a working agent waits for the end of a command, or in Gemini CLI of the turn.
    await model.step(name === 'gemini' ? { say: 'One moment.' } : { run: 'git status' });
    expect(model.heard()).toContain(message);
    await model.step(COMMIT);

    // With the supervisor frozen, only the fence stands between the agent and git.
    const { supervisorPid } = (await fleet.status()).run;
    const thaw = () => void process.kill(supervisorPid, 'SIGCONT');
    process.kill(supervisorPid, 'SIGSTOP');
    onTestFinished(thaw);
    model.play({ run: 'sh late.sh' });
    const log = () => readFileSync(join(worktree, 'git.log'), 'utf8');
    await expect.poll(log).toContain('push:');
    expect(log()).toMatch(/bad config.*fence\ncommit: 128\n.*bad config.*fence\npush: 128/);
    thaw();

    const { branch, headSha } = await fleet.reaches('cart', 'built');
    expect(repo.git('log', '--format=%s', branch)).toBe('In time\nAdd up the cart\nBegin');
    expect(repo.git('rev-parse', branch)).toBe(headSha);
    expect(repo.git('branch', '--list', 'late')).toBe('');
    expect(fleet.ledger()).toMatch(/worker_done.*closed, verified/);
    expect((await fleet.status()).panes).toEqual([]);
    expect(await isAlive(pid)).toBe(false);
    expect((await execa('ps', ['-eo', 'args'])).stdout).not.toMatch(/sh late\.sh/);
  });

  test('in a trusted folder, takes a 200 KB prompt, edits, tests, commits and reports with no key pressed', async () => {
    const lines = Array.from(
      { length: 4400 },
      (_, line) => `${line}: keep "$(this)" \`as\` #{it} is; é \\ ${line}`,
    );
    const prompt = `--first line\n${lines.join('\n')}\nlast line`;
    const files = { 'check.js': "console.log('total', require('./cart.js'));\n" };
    const fleet = await realFleet(name, { prompt, files, config: { checks: ['node check.js'] } });
    const { model, repo } = fleet;
    const worktree = await fleet.start();
    // Codex gets it in two pieces, so one line may be cut.
    const heard = new Set(model.heard().split('\n'));
    expect(Buffer.byteLength(prompt)).toBeGreaterThan(200_000);
    expect(prompt.split('\n').filter((line) => !heard.has(line)).length).toBeLessThan(
      name === 'codex' ? 2 : 1,
    );

    await model.step({ write: join(worktree, 'cart.js'), content: 'module.exports = 6 * 7;\n' });
    await model.step({ run: 'node check.js 2>&1' });
    expect(model.heard()).toContain('total 42');
    await model.step({
      run: `"$PANEFLEET" checkpoint --file - <<'END'\n# NEXT EXACT ACTION\nCommit it\nEND`,
    });
    await expect.poll(async () => (await fleet.unit('cart')).nextAction).toBe('Commit it');
    await model.step(COMMIT);

    const usage = async () => (await fleet.pane('cart')).usage;
    const usd = expect.toSatisfy((usd) => usd > 0);
    const tokens = 4 * (TOKENS.input + TOKENS.output);
    await expect.poll(usage).toEqual({ tokens, usd });

    model.play(DONE);
    const unit = await fleet.reaches('cart', 'built');
    expect(unit.flags.BUILD_DONE).toBe(true);
    expect(repo.git('diff', '--name-only', 'main', unit.branch)).toBe('cart.js');
    expect(repo.git('status', '--short').split('\n').sort()).toEqual(['?? ledgers/', '?? panefleet.json']);
  });
});
