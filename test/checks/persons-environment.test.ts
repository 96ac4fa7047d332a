import { join } from 'node:path';
import { expect, test } from 'vitest';
import { personsEnvironment } from '../../src/checks/persons-environment.ts';
import { checkoutAt, scratch } from '../support/repo.ts';

test("a person gets the checkout's virtualenv where the project is a folder of the repository", async () => {
  const [root, fleet, state] = [scratch(), scratch(), scratch()];
  const checkouts = (run: string) => join(fleet, run);
  const paths = { root, commonDir: join(root, '.git'), folder: 'api', state, sockets: state, checkouts };
  const checkout = join(checkouts('run'), 'one');
  checkoutAt(checkout).write({ 'api/pyproject.toml': '' });
  const { PATH } = await personsEnvironment(paths, checkout, 'one', { PATH: '/usr/bin' });
  expect(PATH).toBe(`${checkout}/api/.venv/bin:/usr/bin`);
});
