import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { makeRepo, scratch } from '../support/repo.ts';

// Two missions as the release of journal format 2 left them, and what it printed for `mission status --json`.
// None of it is ever changed.

const BINARY = join(import.meta.dirname, '../../dist/panefleet.cjs');
const STORED = join(import.meta.dirname, 'journals/missions');

test('stored missions give the status that they gave, and the open one can be finished', async () => {
  const repo = makeRepo({ files: { 'tests/ok.mjs': '' } });
  cpSync(join(STORED, 'missions'), join(repo.dir, 'missions'), { recursive: true });
  const options = { cwd: repo.dir, env: { PATH: process.env.PATH, HOME: scratch() }, extendEnv: false };
  const mission = async (...args) =>
    JSON.parse((await execa(process.execPath, [BINARY, 'mission', ...args, '--json'], options)).stdout);

  expect(await mission('status')).toMatchObject(
    JSON.parse(readFileSync(join(STORED, 'status.json'), 'utf8')),
  );
  expect(await mission('resume')).toMatchObject({ id: 'blocked', nextAction: 'Ask for a key' });
  await mission('verify');
  expect(await mission('finish')).toMatchObject({ id: 'blocked', status: 'DONE' });
});
