import { connect } from '../../../src/github/client.ts';
import { findAccess } from '../../../src/github/token.ts';
import { makeRepo } from '../repo.ts';
import { mockGithub } from './mock.ts';

export const NAME = 'acme/widgets';

/** The adapter, pointed at a mock that hosts one repository. */
export async function connected({ enterprise, fineGrained, timeoutMs, ...settings } = {}) {
  const hub = await mockGithub({ enterprise, fineGrained });
  const repo = hub.host(NAME, { from: makeRepo().dir, access: { me: 'write' }, ...settings });
  return { hub, repo, github: connect(await findAccess(hub.env), { retryMs: 1, timeoutMs })() };
}
