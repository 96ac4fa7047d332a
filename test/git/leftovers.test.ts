import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openThrowaway, removeThrowaway, throwawaysIn } from '../../src/git/throwaway.ts';
import { checkoutAt } from '../support/repo.ts';
import { project } from './fixtures.ts';

const NOBODY = 65534;

async function asPlainUser(step) {
  process.seteuid(NOBODY);
  try {
    return await step();
  } finally {
    process.seteuid(0);
  }
}

/** Only root may, and a Node 20 that is linked to the system's libuv refuses even root. */
function canChangeUser() {
  try {
    process.seteuid(0);
    return true;
  } catch {
    return false;
  }
}

test.runIf(canChangeUser()).for(['out', '.'])(
  'files that root left in %s are named, and the place can be used again',
  async (owned) => {
    const { user, repo, start, pathOf } = project();
    const home = dirname(user.dir);
    execFileSync('chown', ['-R', String(NOBODY), home]);
    for (const name of ['HOME', 'XDG_CONFIG_HOME']) vi.stubEnv(name, home);
    onTestFinished(() => void vi.unstubAllEnvs());
    const path = pathOf('check');

    const left = [];
    for (const round of ['first', 'second']) {
      await asPlainUser(() => openThrowaway(repo, { path, sha: start }));
      expect(existsSync(join(path, 'out'))).toBe(false);
      checkoutAt(path).write({ [`out/${round}`]: '' });
      execFileSync('chown', ['-R', '0', join(path, owned)]);
      left.push(await asPlainUser(() => removeThrowaway(repo, path)));
    }
    expect([join(left[0], 'out/first'), join(left[1], 'out/second')].map(existsSync)).toEqual([true, true]);
    expect(throwawaysIn(dirname(path))).toEqual([]);
    await asPlainUser(() => openThrowaway(repo, { path, sha: start }));
    expect(await asPlainUser(() => removeThrowaway(repo, path))).toBe(null);
  },
);
