import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished } from 'vitest';
import { linesOf } from '../../../src/core/check-lines.ts';
import { configSchema } from '../../../src/core/config.ts';
import { findRepository } from '../../../src/git/repository.ts';
import { remoteWorkplace } from '../../../src/hosts/remote.ts';
import { sshReach } from '../../../src/hosts/ssh.ts';
import { fleetPaths } from '../../../src/storage/paths.ts';
import { makeRepo } from '../../support/repo.ts';
import { startSshHost } from './ssh-host.ts';

export const DIST = fileURLToPath(new URL('../../../dist', import.meta.url));

/** Lines for an agent's script. `waitFor` returns once the test has called `open` with that name. */
export const waitFor = (gate) => `until [ -e /tmp/${gate} ]; do sleep 0.05; done`;
export const COMMIT = 'echo work >work.txt && git add work.txt && git commit -qm Work';

/** A repository, a host, and the part that a supervisor plays towards its workplace. */
export async function makeLink({
  repo = makeRepo(),
  config: saved = {},
  env = {},
  folder = '',
  hostEnv,
} = {}) {
  const host = await startSshHost({ env: hostEnv });
  const found = await findRepository(repo.dir);
  const paths = fleetPaths(found, { root: found.root, folder });
  const config = { ...linesOf([], []), ...configSchema.parse({ sandbox: false, ...saved }) };
  const notes = [];
  const ssh = sshReach(paths, 'box', host.ssh, () => process.env);
  const head = () => repo.git('rev-parse', 'HEAD');
  const setting = (more = {}) => ({
    config,
    env: { ...process.env, ...env },
    unit: null,
    baseSha: head(),
    signal: new AbortController().signal,
    ...more,
  });

  function connect(options = {}) {
    const workplace = remoteWorkplace({
      paths,
      name: 'box',
      reach: ssh,
      secrets: false,
      owner: { config: () => config, env: () => setting().env, note: (text) => notes.push(text) },
      onLink() {},
      bundles: DIST,
      ...options,
    });
    onTestFinished(() => workplace.disconnect());
    const becomes = (state) => expect.poll(workplace.link).toMatchObject(state);

    /** Starts a builder that runs this script. */
    async function launch(unit, script, prompt = 'Do it.') {
      const ref = { run: 'run', key: `${unit}.1`, marker: `marker-${unit}` };
      const worktree = { home: 'run', unit, branch: `work/${unit}` };
      const agents = { sh: { args: [], rules: [], ...config.agents.sh, command: ['/bin/sh', '-c', script] } };
      const given = setting({ unit, config: { ...config, agents } });
      await workplace.requireReady('sh', given);
      const spec = { key: ref.key, sha: given.baseSha, worktree: { ...worktree, first: true } };
      const made = await workplace.checkout(spec, given);
      await workplace.setUp({ ...ref, cwd: made.path }, given);
      const { branch } = worktree;
      const brief = {
        unit,
        role: 'builder',
        attempt: 1,
        checkout: made.path,
        branch,
        startSha: spec.sha,
        criteria: [],
      };
      const rest = { prompt, message: prompt, answers: [], resume: null, autopilot: false };
      const { pane } = await workplace.launch({ ...ref, agent: 'sh', brief, ...rest }, given);
      return { ...made, ref, worktree, pane, ...observe(ref) };
    }

    function observe(ref) {
      const [reports, ends] = [[], []];
      const observed = workplace.observe(
        { ...ref, agent: 'sh', since: Date.now(), config },
        {
          quietMinutes: () => null,
          autopilot: () => false,
          isLive: () => !reports.some(({ kind }) => kind === 'done'),
          report: (report) =>
            reports.push(report.sha ? { ...report, is: repo.git('cat-file', '-t', report.sha) } : report),
          badReport: (why) => reports.push({ kind: 'bad', why }),
          ended: (end) => ends.push(end),
          heard() {},
          stall() {},
          saw() {},
          changed() {},
        },
      );
      return { observed, reports, ends, kinds: () => reports.map(({ kind }) => kind) };
    }

    return { workplace, becomes, launch, observe };
  }

  return {
    repo,
    host,
    paths,
    notes,
    ssh,
    head,
    setting,
    connect,
    open: (gate) => writeFileSync(join(host.tmp, gate), ''),
    /** What an agent has written to that file of the host's /tmp. */
    wrote: (name) => (existsSync(join(host.tmp, name)) ? readFileSync(join(host.tmp, name), 'utf8') : ''),
    running: (pattern) => host.processes().filter(({ command }) => pattern.test(command)),
  };
}
