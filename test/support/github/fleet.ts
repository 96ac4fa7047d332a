import { expect } from 'vitest';
import { makeFleet } from '../fleet.ts';
import { makeRepo } from '../repo.ts';
import { NAME } from './connected.ts';
import { mockGithub } from './mock.ts';

export const PASS = '"$PANEFLEET" verdict pass';

/**
 * A fleet whose repository is hosted on the mock. Its builders build and its reviewer passes, unless
 * they are scripted otherwise. Under `contribute` we have no write access, and a fork.
 */
export async function githubFleet(
  delivery,
  { config = {}, github = {}, access = {}, init = true, files, fineGrained, ...settings } = {},
) {
  const hub = await mockGithub({ fineGrained });
  const repo = makeRepo({ files });
  const ours = delivery === 'contribute' ? {} : { me: 'write' };
  const upstream = hub.host(NAME, { from: repo.dir, access: { ...ours, ...access }, ...settings });
  const fork = delivery === 'contribute' ? hub.host('me/widgets', { parent: upstream }) : null;
  repo.git('remote', 'add', 'origin', upstream.dir);
  if (fork) repo.git('remote', 'add', 'mine', fork.dir);

  const fleet = makeFleet({
    repo,
    env: hub.env,
    config: { delivery, reviewers: ['scripted'], github: { pollSeconds: 0.5, ...github }, ...config },
  });
  fleet.script({ builder: 'build', reviewer: PASS });
  if (init) await fleet.init();
  return {
    hub,
    upstream,
    fork,
    fleet,
    issues: (count, fields = {}) => Array.from({ length: count }, () => upstream.openIssue(fields)),
    importIssues: (...options) => fleet.ok('import', 'github', NAME, ...options),
    /** The pull requests that the fleet opened. */
    ourPulls: () => upstream.pulls().filter(({ user }) => user === 'me'),
    logs: (pattern) => expect.poll(fleet.ledger).toMatch(pattern),
  };
}
