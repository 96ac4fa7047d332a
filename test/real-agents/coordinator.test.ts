import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { BINARY, makeFleet, scripted } from '../support/fleet.ts';
import { startModel } from './mock/model.ts';
import { CLI_BIN, CLIS, offline } from './support/clis.ts';

const PATIENT = { timeout: 120_000, interval: 100 };
const SERVER = [process.execPath, BINARY, 'mcp'];

/** How each CLI is given the server, as docs/mcp.md has it, is started with no terminal, and names a tool. */
const CLIENTS = {
  claude: {
    add: ['mcp', 'add', 'panefleet', '--', ...SERVER],
    start: ['--allowedTools', 'mcp__panefleet', '--permission-mode', 'manual', '-p', 'Clear the backlog'],
    step: (name, input) => ({ tool: `mcp__panefleet__${name}`, input }),
  },
  codex: {
    add: ['mcp', 'add', 'panefleet', '--', ...SERVER],
    start: ['exec', '-c', 'mcp_servers.panefleet.required=true', 'Look at the fleet'],
    step: (name, input) => ({ tool: name, namespace: 'mcp__panefleet', input }),
  },
  gemini: {
    add: ['mcp', 'add', 'panefleet', ...SERVER],
    start: ['--approval-mode', 'yolo', '-p', 'Look at the fleet'],
    step: (name, input) => ({ tool: `mcp_panefleet_${name}`, input }),
  },
};

async function coordinatedBy(name) {
  const fleet = makeFleet({ config: { agents: { critic: scripted('critic') }, reviewers: ['critic'] } });
  await fleet.init({ builders: 2 });
  const model = await startModel(CLIS[name].api);
  onTestFinished(model.close);
  const account = CLIS[name].setUp({ home: fleet.env.HOME, url: model.url, trusted: fleet.repo.dir });
  const options = {
    cwd: fleet.repo.dir,
    env: { ...fleet.env, ...offline(model.url), ...account },
    extendEnv: false,
    stdin: 'ignore',
  };
  const { add, start, step } = CLIENTS[name];
  await execa(join(CLI_BIN, name), add, options);
  const cli = execa(join(CLI_BIN, name), start, { ...options, reject: false, detached: true });
  onTestFinished(() => {
    if (cli.exitCode === null) process.kill(-cli.pid, 'SIGKILL');
  });
  return {
    fleet,
    model,
    /** The model calls a tool. Returns all that it has heard since. */
    async call(tool, input = {}) {
      await expect.poll(model.isAwaited, PATIENT).toBe(true);
      const before = new Set(model.heard().split('\n'));
      model.play(step(tool, input));
      await expect.poll(model.isAwaited, PATIENT).toBe(true);
      return model
        .heard()
        .split('\n')
        .filter((line) => !before.has(line))
        .join('\n');
    },
    async end() {
      model.play({ say: 'That is all.' });
      expect(await cli).toMatchObject({ exitCode: 0 });
    },
  };
}

test('Claude Code takes a backlog to reviewed, and is refused an approval', async () => {
  const { fleet, call, end } = await coordinatedBy('claude');
  const units = ['cart', 'tax', 'receipt'];
  fleet.script({ builder: 'gate go; build', reviewer: '"$PANEFLEET" verdict pass' });

  const tasks = units.slice(1).map((id) => ({ id, title: `Write the ${id}` }));
  fleet.repo.write({ 'backlog.json': JSON.stringify({ tasks }) });
  await call('add', { unit: 'cart', prompt: 'Write the cart' });
  expect(await call('import-plan', { file: 'backlog.json' })).toContain('"outcome":"done"');
  expect(await call('dispatch', { units })).toContain('"outcome":"held"');
  fleet.open('go');
  for (const unit of units) {
    await call('wait', { unit, for: 'built' });
    const { headSha: sha } = await fleet.reaches(unit, 'built');
    if (unit === 'cart') {
      expect(await call('approve', { unit, sha })).toContain("is a person's decision");
      expect((await fleet.unit(unit)).verdicts).toEqual([]);
    }
    await call('review', { unit });
    expect(await call('wait', { unit, for: 'reviewed' })).toContain('"reached":true');
  }
  expect(await call('status')).toContain('"counts":{"reviewed":3}');
  await call('park', { unit: 'tax', class: 'out-of-scope', why: 'Next week' });
  await end();

  expect(fleet.peakLivePanes()).toBeLessThanOrEqual(2);
  await expect.poll(fleet.ledger).toContain('park decided by coordinator claude-code');
});

test.for(['codex', 'gemini'])('%s accepts the tools, and calls one', async (name) => {
  const { fleet, model, call, end } = await coordinatedBy(name);
  await fleet.add('cart');

  expect(await call('status')).toMatch(/counts\W+queued\W+1/);
  // Codex leaves the tools of a server out of its requests until the model looks for them.
  if (name === 'gemini')
    for (const tool of ['add', 'allow-leaks', 'park', 'wait'])
      expect(model.lastRequest().body).toContain(`mcp_panefleet_${tool}`);
  await end();
});
