import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeFleetWithHosts } from './support/fleet.ts';

async function doctor(fleet, env = {}) {
  const { checks } = JSON.parse((await fleet.run('doctor', '--json', { env })).stdout);
  return Object.fromEntries(checks.map(({ name, result, detail }) => [name, `${result}: ${detail}`]));
}

function install(host, name, script) {
  mkdirSync(join(host.home, 'bin'), { recursive: true });
  writeFileSync(join(host.home, 'bin', name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
}

test('doctor tries every host, and one fault hides no other', async () => {
  const fleet = await makeFleetWithHosts({
    ssh: Object.fromEntries(['good', 'bare', 'strange', 'silent'].map((name) => [name, { panes: 1 }])),
    config: { agents: { second: { use: 'pi' } }, reviewers: ['second'], hosts: { local: { panes: 0 } } },
  });
  const { good, bare, strange, silent } = fleet.hosts;
  install(good, 'pi', 'exit 1');
  install(bare, 'tmux', 'echo tmux 2.6');
  writeFileSync(strange.knownHosts, '');
  silent.relay.freeze();

  const found = await doctor(fleet);
  expect(found).toMatchObject({
    'host good, reach': 'ok: ssh good',
    'host good, tmux': expect.stringMatching(/^ok/),
    'host good, agent second': 'ok: /home/worker/bin/pi',
    'host good, login second': expect.stringMatching(/^fail.*auth login.*ssh good$/s),
    'host bare, git': expect.stringMatching(/^ok/),
    'host bare, tmux': expect.stringMatching(/^fail.*2\.6/s),
    'host bare, agent second': expect.stringMatching(/^fail: pi is not on PATH/),
    'host strange, host key': expect.stringMatching(/^fail.*ssh strange$/s),
    'host silent, reach': expect.stringMatching(/^fail.*timed out/s),
    'agent second': expect.not.stringMatching(/^fail/),
  });
  await expect.poll(() => [...good.processes(), ...bare.processes()]).toEqual([]);
});

test("doctor leaves alone the hosts of someone else's config, and uses a run's connection", async () => {
  const fleet = await makeFleetWithHosts({ ssh: { box: { panes: 1 } } });
  const { relay } = fleet.hosts.box;
  fleet.repo.git('add', 'panefleet.json');
  fleet.repo.git('commit', '--author', 'Other <other@example.com>', '-m', 'Add a host');
  expect((await doctor(fleet))['host box']).toMatch(/^note: It was not tried/);
  await fleet.run('init');
  expect((await doctor(fleet))['host box']).toMatch(/^note: It was not tried/);
  expect(relay.accepted()).toBe(0);

  await fleet.ok('trust');
  await expect.poll(async () => (await fleet.status()).hosts?.[0].state).toBe('up');
  expect((await doctor(fleet))['host box, Node']).toMatch(/^ok/);
  expect(relay.accepted()).toBe(1);
});

test('doctor tries a pool without starting a job', async () => {
  const fleet = await makeFleetWithHosts({
    nomad: { pool: { panes: 1 }, huge: { panes: 1, nomad: { memory: 1_000_000 } } },
  });
  expect(await doctor(fleet)).toMatchObject({
    'host pool, nomad': expect.stringMatching(/^ok: Nomad v/),
    'host pool, token': expect.stringMatching(/^ok/),
    'host pool, room': expect.stringMatching(/^ok/),
    'host huge, room': expect.stringMatching(/^note.*memory is exhausted/),
  });
  expect(await fleet.cluster.jobs()).toEqual([]);
  expect((await doctor(fleet, { NOMAD_TOKEN: '' }))['host pool, token']).toMatch(/^fail.*submit-job/);
  fleet.cluster.api.cut();
  expect((await doctor(fleet))['host pool, address']).toMatch(/^fail.*NOMAD_ADDR/s);
});
