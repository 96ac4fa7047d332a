import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { configSchema } from '../../src/core/config.ts';
import { nomadSchema } from '../../src/core/hosts/nomad-settings.ts';
import { nomadPool } from '../../src/hosts/nomad/pool.ts';
import { fleetPaths } from '../../src/storage/paths.ts';
import { makeRepo } from '../support/repo.ts';
import { DIST } from './support/link.ts';
import { startNomad } from './support/nomad.ts';

const signal = new AbortController().signal;
const config = configSchema.parse({});
const worktree = { home: 'run', unit: 'one', branch: 'run/one' };

/** A cluster and a repository. `open` is a supervisor's start. */
async function stage(clusterOptions = {}) {
  const cluster = await startNomad(clusterOptions);
  const repo = makeRepo();
  const paths = fleetPaths({ root: repo.dir, commonDir: join(repo.dir, '.git') });
  const env = { PATH: `${cluster.bin}:${process.env.PATH}`, ...cluster.env };
  const heard = { pool: undefined, jobs: {}, notes: [] };
  function open(settings = {}, more = {}) {
    const pool = nomadPool({
      ...{ paths, name: 'pool', secrets: false, bundles: DIST },
      owner: { config: () => config, env: () => env, note: (text) => heard.notes.push(text) },
      settings: () => nomadSchema.parse({ cpu: 500, memory: 512, ...settings }),
      env: () => ({ ...env, ...more }),
      onPool: (state) => Object.assign(heard, { pool: state }),
      onJob: (name, state) => Object.assign(heard.jobs, { [name]: state }),
    });
    onTestFinished(pool.close);
    return pool;
  }
  const sha = repo.git('rev-parse', 'HEAD');
  const setting = { config, env, unit: 'one', baseSha: sha, signal };
  const running = async () =>
    (await cluster.ask('allocations')).filter((each) => each.ClientStatus === 'running');
  return {
    ...{ cluster, repo, heard, open, running },
    becomes: (name, state) => expect.poll(() => heard.jobs[name]).toMatchObject(state),
    /** Starts a builder's job with its worktree, and returns where that is on the node. */
    async build(pool, name) {
      const remote = await pool.start(name, { signal, unit: 'one' });
      const { path } = await remote.checkout(
        { key: name, sha, worktree: { ...worktree, first: true } },
        setting,
      );
      const [{ NodeName }] = await running();
      return { remote, node: NodeName, path: path.replace('/home/worker', cluster.nodes[NodeName].home) };
    },
    async isEmpty() {
      expect(await cluster.jobs()).toEqual([]);
      await expect.poll(cluster.processes).toEqual([]);
    },
  };
}

test("a job waits with Nomad's reason, and a repair gets its unit's node and folder, tidied", async () => {
  const { cluster, open, build, becomes, isEmpty, heard } = await stage({ nodes: ['ant', 'bee'], cpu: 1000 });
  const pool = open({ cpu: 900 });
  const first = await build(pool, 'first');
  writeFileSync(join(first.path, 'stray'), '');
  await pool.start('other', { signal });
  const third = pool.start('third', { signal });
  await becomes('third', { is: 'pending', why: 'cpu is exhausted on 2 nodes' });

  const [id] = await cluster.jobs();
  const job = await cluster.ask(`job/${id}`);
  expect(job.TaskGroups[0].Tasks[0].Resources).toMatchObject({ CPU: 900, MemoryMB: 512 });
  expect(JSON.stringify(job)).not.toContain(cluster.token);

  await pool.end('other');
  await third;
  await pool.sweep([]);
  await isEmpty();

  for (const name of ['repair', 'again', 'once more']) {
    const repair = await build(pool, name);
    expect(repair.path).toBe(first.path);
    expect(readdirSync(repair.path).sort()).toEqual(['.git', 'README.md']);
    await pool.end(name);
  }
  await isEmpty();
  expect(heard.notes).toEqual([]);
});

test('a job outlasts a silent server and a silent node, and what a stopped one left is fetched', async () => {
  const { cluster, repo, open, build, becomes, heard, running, isEmpty } = await stage();
  const pool = open();
  const { path } = await build(pool, 'job');
  writeFileSync(join(path, 'draft'), 'half done');
  const [{ ID }] = await running();

  cluster.api.cut();
  await becomes('job', { is: 'down' });
  await expect.poll(() => heard.pool.why).toContain('no answer from Nomad');
  cluster.api.heal();
  await becomes('job', { is: 'up' });

  cluster.nodeLinks.cut();
  await becomes('job', { is: 'down', why: 'Nomad has lost touch with its node node' });
  cluster.nodeLinks.heal();
  await becomes('job', { is: 'up' });
  expect((await running()).map((each) => each.ID)).toEqual([ID]);

  await cluster.ask(`allocation/${ID}/stop`, {});
  await becomes('job', { is: 'gone' });
  expect(await pool.find('job')).toBe(null);
  const saved = await (await pool.recover('job', signal)).salvage(worktree);
  expect(repo.git('show', `${saved}:draft`)).toBe('half done');
  await pool.end('job');
  await isEmpty();
});

test('a job whose node reboots goes back to its work', async () => {
  const { cluster, repo, open, build, becomes, isEmpty } = await stage();
  const pool = open();
  await pool.start('earlier', { signal });
  await pool.end('earlier');
  const { remote, path } = await build(pool, 'job');
  writeFileSync(join(path, 'draft'), 'half done');

  await cluster.nodes.node.kill();
  await becomes('job', { is: 'down' });
  cluster.nodes.node.start();
  await becomes('job', { is: 'up' });
  expect(repo.git('show', `${await remote.salvage(worktree)}:draft`)).toBe('half done');
  await pool.end('job');
  expect((await build(pool, 'next')).path).toBe(path);
  await pool.end('next');
  await isEmpty();
});

test('what a job left on a node that takes no more jobs is named, and not waited for', async () => {
  const { cluster, open, build, becomes, heard, running, isEmpty } = await stage();
  const pool = open();
  const { path } = await build(pool, 'job');
  writeFileSync(join(path, 'draft'), 'half done');
  const [{ NodeID }] = await running();

  await cluster.ask(`node/${NodeID}/drain`, { DrainSpec: { Deadline: -1 } });
  await becomes('job', { is: 'gone' });
  expect(await pool.recover('job', signal)).toBe(null);
  expect(path).toContain(heard.notes[0].split('~')[1]);
  await pool.end('job');
  await isEmpty();
  expect(readFileSync(join(path, 'draft'), 'utf8')).toBe('half done');
});

test("a new supervisor finds its jobs, stops those that it never recorded, and leaves others' alone", async () => {
  const { cluster, open, becomes, isEmpty } = await stage();
  const before = open();
  for (const name of ['live', 'over']) await before.start(name, { signal });
  await before.close();
  const [live] = await cluster.jobs();
  const spec = await cluster.ask(`job/${live}`);
  const theirs = live.replace(/-\w+-/, '-0123456789ab-');
  for (const ID of [`${live}0`, theirs]) await cluster.ask('jobs', { Job: { ...spec, ID, Name: ID } });

  const capabilities = '["list-jobs", "read-job"]';
  await cluster.ask('namespace/other', { Name: 'other' });
  await cluster.ask('acl/policy/other', {
    Name: 'other',
    Rules: `namespace "other" { capabilities = ${capabilities} }`,
  });
  const { SecretID } = await cluster.ask('acl/token', { Type: 'client', Policies: ['other'] });
  const astray = open({}, { NOMAD_NAMESPACE: 'other', NOMAD_TOKEN: SecretID });
  await becomes('live', { is: 'down', why: expect.stringContaining('now lead elsewhere') });
  await astray.close();

  const pool = open();
  await pool.sweep(['live']);
  expect((await cluster.jobs()).sort()).toEqual([live, theirs].sort());
  expect(await (await pool.find('live')).tip('none')).toBe(null);
  expect(await pool.find('over')).toBe(null);
  await pool.sweep([]);
  await cluster.ask(`job/${theirs}?purge=true`, undefined, 'DELETE');
  await isEmpty();
});

test('a job whose supervisor never returns ends itself', async () => {
  const { cluster, open, running } = await stage();
  const pool = open({ keepHours: 0.001 });
  await pool.start('job', { signal, unit: 'one' });
  await pool.close();
  await expect.poll(running).toEqual([]);
  await expect.poll(cluster.processes).toEqual([]);
});

test('a missing CLI, a bad token and a bad job each say what is wrong', async () => {
  const { open, heard, isEmpty } = await stage();
  const refuses = async (pool, why) => {
    await expect(pool.start('job', { signal })).rejects.toThrow(why);
    await pool.close();
  };
  await refuses(open({}, { PATH: '/nonexistent' }), 'nomad is not on PATH');
  await refuses(open({}, { NOMAD_TOKEN: '' }), 'NOMAD_TOKEN needs');
  expect(heard.pool).toMatchObject({ is: 'down', why: expect.stringContaining('Permission denied') });
  await refuses(open({ nodePool: 'nowhere' }), /Nomad refuses the job for pool: .*nowhere/);
  await refuses(open({ config: { image: 'debian' } }), /image/);
  await open().sweep([]);
  await isEmpty();
});
