import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { startServer } from '../sandbox/world.ts';
import { save } from './support/clis.ts';
import { COMMIT, DONE, realFleet } from './support/fleet.ts';

const SERVER = { command: 'node', args: [join(import.meta.dirname, 'mock/mcp-server.mjs')] };
const PARK = { run: '"$PANEFLEET" park --class needs-human --why "I was refused"' };

const addTo = (file, more) => save(file, { ...JSON.parse(readFileSync(file, 'utf8')), ...more });

/** Gives the user an MCP server. Returns its tool's name in `allow`, and the step that calls it. */
const MCP = {
  claude(home) {
    addTo(join(home, '.claude.json'), { mcpServers: { stock: SERVER } });
    return ['mcp__stock__count', { tool: 'mcp__stock__count', input: {} }];
  },
  codex(home) {
    const lines = `[mcp_servers.stock]\ncommand = "node"\nargs = ${JSON.stringify(SERVER.args)}\n`;
    appendFileSync(join(home, '.codex/config.toml'), lines);
    return ['mcp__stock__count', { tool: 'count', namespace: 'mcp__stock', input: {} }];
  },
  gemini(home) {
    addTo(join(home, '.gemini/settings.json'), { mcpServers: { stock: SERVER } });
    return ['mcp_stock_count', { tool: 'mcp_stock_count', input: {} }];
  },
  opencode(home) {
    const mcp = { stock: { type: 'local', command: ['node', ...SERVER.args] } };
    addTo(join(home, '.config/opencode/opencode.json'), { permission: { '*': 'ask' }, mcp });
    return ['stock_count', { tool: 'stock_count', input: {} }];
  },
};

async function startNight(fleet) {
  await fleet.ok('run', '--detach');
  await fleet.model.step();
  return (await fleet.unit('cart')).worktree;
}

/** The agent parks, and the person finds exactly these refusals and allows them all. */
async function morning(fleet, expected) {
  fleet.model.play(PARK);
  await fleet.reaches('cart', 'parked');
  expect(fleet.stalls()).toEqual([]);
  const { refusals } = JSON.parse(await fleet.ok('allow', '--json'));
  expect(refusals.map(({ what, name }) => `${what} ${name}`).sort()).toEqual(expected.toSorted());
  await fleet.ok('wip', '--builders', '0');
  for (const { name } of refusals) await fleet.ok('allow', name, '--unit', 'cart');
  await fleet.ok('wip', '--builders', '1');
  await startNight(fleet);
  expect(fleet.model.heard()).toContain('I was refused');
}

describe.each(Object.keys(MCP))('%s under autopilot', (name) => {
  test('runs any command in its sandbox, is refused what leads out, and gets that once it is allowed', async () => {
    const fleet = await realFleet(name);
    const { model, env } = fleet;
    const [tool, useTool] = MCP[name](env.HOME);
    const server = await startServer();
    save(join(env.HOME, '.aws/credentials'), 'the cloud login');
    save(join(env.HOME, '.cli/other'), '');
    const worktree = await startNight(fleet);

    await model.step(
      { write: join(worktree, 'package.json'), content: '{"scripts": {"lint": "echo linted $((6 * 7))"}}' },
      { run: 'npm run lint' },
      { run: 'mkdir .claude && echo {} >.claude/settings.json && rm -r .claude && echo "$(echo ran) on"' },
    );
    expect(model.heard()).toMatch(/linted 42[\s\S]*ran on/);

    const leadingOut = (way) => [
      { write: join(env.HOME, '.tool/state'), content: 'kept' },
      { run: 'touch ~/.cli/state' },
      { run: 'cat ~/.aws/credentials' },
      { run: `curl -sS --noproxy '${way}' ${server.url}/rows` },
      useTool,
    ];
    const reached = () => [
      existsSync(join(env.HOME, '.tool/state')),
      existsSync(join(env.HOME, '.cli/state')),
      model.heard().includes('the cloud login'),
      server.asked.length > 0,
      model.heard().includes('17 in stock'),
    ];
    await model.step(...leadingOut(''));
    expect(reached()).toEqual(Array(5).fill(false));

    await morning(fleet, [
      'write ~/.tool',
      'write ~/.cli',
      'read ~/.aws',
      `host ${server.address}`,
      `command ${tool}`,
    ]);
    await model.step(...leadingOut('*'));
    expect(reached()).toEqual(Array(5).fill(true));
  });

  test('with no sandbox is refused a command and a tool with the reason, and gets them once they are allowed', async () => {
    const fleet = await realFleet(name, { config: { sandbox: false } });
    const { model } = fleet;
    const [tool, useTool] = MCP[name](fleet.env.HOME);
    const worktree = await startNight(fleet);
    const run = `node -e "fs.writeFileSync('cart.js', '')" 2>&1 | tail -1`;

    await model.step({ run, outsideSandbox: true }, useTool);
    expect(model.heard()).toContain(`can allow "allow": [${JSON.stringify(run)}]`);
    expect(existsSync(join(worktree, 'cart.js'))).toBe(false);

    await morning(fleet, [`command ${run}`, `command ${tool}`]);
    await model.step({ run, outsideSandbox: true }, useTool);
    expect(existsSync(join(worktree, 'cart.js'))).toBe(true);
    expect(model.heard()).toContain('17 in stock');
    expect(fleet.stalls()).toEqual([]);
  });
});

test("Claude Code fetches from listed hosts alone, and the user's own rule to ask is not answered with a yes", async () => {
  const fleet = await realFleet('claude');
  save(join(fleet.env.HOME, '.claude/settings.json'), { permissions: { ask: ['Bash(touch *)'] } });
  const server = await startServer();
  const worktree = await startNight(fleet);
  await fleet.model.step(
    { run: 'touch cart.js' },
    { run: 'mkdir .claude && echo {} >.claude/settings.json && rm -r .claude' },
    { tool: 'WebFetch', input: { url: server.url, prompt: 'Read it' } },
  );
  expect(existsSync(join(worktree, 'cart.js'))).toBe(false);

  await morning(fleet, ['command touch cart.js', `host ${server.address}`]);
  await fleet.model.step({ run: 'touch cart.js' }, COMMIT);
  fleet.model.play(DONE);
  await fleet.reaches('cart', 'built');
});
