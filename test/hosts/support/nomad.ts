import { randomUUID } from 'node:crypto';
import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { expect } from 'vitest';
import { scratch } from '../../support/repo.ts';
import { requireOnlyLoopback } from './isolation.ts';
import { HOME, makeMachine } from './machine.ts';
import { freePort, startRelay } from './relay.ts';

/** By default Nomad looks for updates, for Consul and Vault, and for the metadata of four clouds. */
const QUIET = {
  disable_update_check: true,
  disable_anonymous_signature: true,
  bind_addr: '127.0.0.1',
  consul: { auto_advertise: false, server_auto_join: false, client_auto_join: false },
};
const ALLOWED = {
  'fingerprint.allowlist': 'arch,cpu,host,memory,network,nomad,signal,storage',
  'driver.allowlist': 'raw_exec',
};

/**
 * A Nomad server with ACLs, and a machine for each of `nodes` with room for `cpu` MHz and `memory` MB.
 * `env` is a user's, whose token may do only what docs/nomad.md asks for. The other options are those of `makeMachine`.
 */
export async function startNomad({
  nodes: names = ['node'],
  cpu = 8000,
  memory = 16_384,
  share = [],
  env,
} = {}) {
  requireOnlyLoopback();
  const program =
    process.env.NOMAD_BIN ?? execaSync('sh', ['-c', 'command -v nomad'], { reject: false }).stdout;
  if (!program) throw new Error('These tests need Nomad. Put `nomad` on PATH, or name it in NOMAD_BIN.');

  function boot(name, config) {
    const machine = makeMachine({
      name,
      share: [...share, program],
      env: { ...env, CHECKPOINT_DISABLE: '1' },
    });
    const whole = { ...QUIET, name, data_dir: `${HOME}/nomad`, acl: { enabled: true }, ...config };
    writeFileSync(join(machine.home, 'nomad.json'), JSON.stringify(whole));
    const start = () => machine.boot([program, 'agent', '-config', 'nomad.json']);
    start();
    return { ...machine, start };
  }
  const at = (port) => `127.0.0.1:${port}`;

  const ports = { http: await freePort(), rpc: await freePort(), serf: await freePort() };
  const [api, nodeLinks] = [await startRelay(ports.http), await startRelay(ports.rpc)];
  const server = boot('server', {
    ports,
    advertise: { http: at(ports.http), rpc: at(nodeLinks.port), serf: at(ports.serf) },
    server: { enabled: true, bootstrap_expect: 1, min_heartbeat_ttl: '3s', heartbeat_grace: '10s' },
  });
  const nodes = {};

  const management = randomUUID();
  /** Nomad's HTTP API as its operator, round the relay. */
  async function ask(path, body = undefined, method = body ? 'POST' : 'GET') {
    const options = { method, body: JSON.stringify(body), headers: { 'X-Nomad-Token': management } };
    const response = await fetch(`http://${at(ports.http)}/v1/${path}`, options);
    const text = await response.text();
    if (!response.ok) throw new Error(`${path}: ${text}`);
    return text ? JSON.parse(text) : null;
  }
  const logs = () => [server, ...Object.values(nodes)].map((machine) => machine.log()).join('\n');
  const until = (holds) =>
    expect
      .poll(async () => (await holds().catch(() => false)) || logs(), { interval: 200, timeout: 120_000 })
      .toBe(true);

  await until(async () => Boolean(await ask('status/leader')));
  await ask('acl/bootstrap', { BootstrapSecret: management });
  const capabilities = ['list-jobs', 'read-job', 'submit-job', 'alloc-exec', 'alloc-node-exec'];
  await ask('acl/policy/fleet', {
    Name: 'fleet',
    Rules: `namespace "default" { capabilities = ${JSON.stringify(capabilities)} }`,
  });
  const { SecretID: token } = await ask('acl/token', { Type: 'client', Policies: ['fleet'] });

  // A node that comes before the server's keys tries again only after 15 seconds or more.
  await until(async () => (await ask('operator/keyring/keys')).length > 0);
  for (const name of names) {
    const http = await freePort();
    nodes[name] = boot(name, {
      ports: { http },
      // The CLI would try a node's own address before the server's, and so pass the relays by.
      advertise: { http: at(1), rpc: at(ports.rpc), serf: at(ports.serf) },
      client: {
        enabled: true,
        servers: [at(nodeLinks.port)],
        network_interface: 'lo',
        cpu_total_compute: cpu,
        memory_total_mb: memory,
        gc_disk_usage_threshold: 100,
        options: ALLOWED,
      },
      plugin: [{ raw_exec: [{ config: [{ enabled: true }] }] }],
    });
  }
  const isReady = ({ Status, Drivers }) => Status === 'ready' && Drivers.raw_exec?.Healthy;
  await until(async () => (await ask('nodes')).filter(isReady).length === names.length);

  const bin = scratch();
  symlinkSync(program, join(bin, 'nomad'));
  return {
    nodes,
    /** The relays between the user and the server, and between the server and all nodes. */
    api,
    nodeLinks,
    ask,
    logs,
    token,
    /** A folder with `nomad` and nothing else. */
    bin,
    env: { NOMAD_ADDR: `http://${at(api.port)}`, NOMAD_TOKEN: token, CHECKPOINT_DISABLE: '1' },
    /** The ids of all jobs, stopped ones too. */
    jobs: async () => (await ask('jobs')).map(({ ID }) => ID),
    /** What runs on the nodes besides their agents. */
    processes: () => Object.values(nodes).flatMap((node) => node.processes()),
  };
}
