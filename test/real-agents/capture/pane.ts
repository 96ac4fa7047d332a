import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { launchAgent } from '../../../src/agents/launch.ts';
import { resolveAgent } from '../../../src/agents/resolve.ts';
import { configSchema } from '../../../src/core/config.ts';
import { NO_LINES, withLines } from '../../../src/core/project.ts';
import type { BuiltInAgent, Env } from '../../../src/core/words.ts';
import { attemptFolder } from '../../../src/protocol/attempt-folder.ts';
import { startModel } from '../mock/model.ts';
import { CLI_BIN, CLIS, OUTSIDE_TEMP, offline, save } from '../support/clis.ts';
import { subscribeToClaude } from '../support/subscription.ts';

export type Pane = Awaited<ReturnType<typeof openPane>>;

/** A real CLI, launched as panefleet launches it, in a tmux server of its own with no supervisor. */
export async function openPane(
  name: BuiltInAgent,
  { trusted = true, colours = {} as Env, subscribed = false } = {},
) {
  const top = mkdtempSync(join(OUTSIDE_TEMP, 'pf-'));
  const [home, root, checkout] = ['home', 'shop', 'cart'].map((folder) => join(top, folder));
  const model = await startModel(CLIS[name].api);
  const env = {
    HOME: home,
    PATH: `${CLI_BIN}:${process.env.PATH}`,
    LANG: 'C.UTF-8',
    ...colours,
    ...offline(model.url),
    ...CLIS[name].setUp({ home, url: model.url, trusted: trusted ? root : null }),
  };
  if (subscribed) subscribeToClaude(env);
  const run = (program: string, ...args: string[]) => execFileSync(program, args, { env, encoding: 'utf8' });
  const tmux = (...args: string[]) => run('tmux', '-u', '-f', '/dev/null', '-S', join(top, 'tmux'), ...args);

  run('git', 'init', '-q', '-b', 'main', root);
  run(
    'git',
    '-C',
    root,
    '-c',
    'user.name=Test',
    '-c',
    'user.email=test@example.com',
    'commit',
    '--allow-empty',
    '-m',
    'Begin',
  );
  run('git', '-C', root, 'worktree', 'add', '-q', checkout);
  const folder = attemptFolder(join(root, '.git/attempt'));
  mkdirSync(folder.dir);
  // pi asks for trust only where a project has settings.
  if (name === 'pi') save(join(checkout, '.pi/settings.json'), {});
  // It and Copilot CLI leave every permission to the hook.
  const decision = { behavior: 'allow' };
  const allow = JSON.stringify({ ...decision, hookSpecificOutput: { decision } });
  const hook =
    name === 'pi' || name === 'copilot' ? `if grep -q sleep; then echo '${allow}'; fi` : 'cat >/dev/null';
  writeFileSync(folder.command, `#!/bin/sh\n${hook}\n`, { mode: 0o755 });

  const config = withLines(configSchema.parse({ allow: ['sleep'] }), NO_LINES);
  const agent = resolveAgent(name, config);
  const request = { folder, root, checkout, config, env, commonDir: join(root, '.git') };
  const launch = launchAgent(agent, { ...request, role: 'builder', prompt: 'Add up the cart' });
  const variables = Object.entries(launch.env).map(([key, value]) => `${key}=${value}`);
  tmux('new-session', '-d', '-x', '120', '-y', '40', '-c', checkout, 'env', ...variables, ...launch.argv);
  tmux('select-pane', '-T', 'pane');

  // Of the same length, so that nothing moves.
  const neutral = (text: string) =>
    text.replaceAll(top.slice(0, -6), '/srv/example').replaceAll(top.slice(-6), '/works');
  const screen = () => ({
    text: neutral(tmux('capture-pane', '-p')),
    title: tmux('display', '-p', '#{pane_title}').trimEnd(),
  });

  return {
    agent,
    model,
    tmux,
    screen,
    async until(condition: RegExp | (() => boolean)) {
      const holds = () => (condition instanceof RegExp ? condition.test(screen().text) : condition());
      for (const end = Date.now() + 90_000; !holds(); await setTimeout(100)) {
        if (Date.now() > end) throw new Error(`Never saw ${condition} on:\n${screen().text}`);
      }
    },
    async press(...keys: string[]) {
      for (const key of keys) {
        tmux('send-keys', key);
        await setTimeout(500);
      }
    },
    async close() {
      tmux('kill-server');
      model.close();
      await setTimeout(2000);
      rmSync(top, { recursive: true, force: true });
    },
  };
}
