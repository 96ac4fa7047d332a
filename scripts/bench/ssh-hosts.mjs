import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { compileFunction } from 'node:vm';
import { build } from 'esbuild';
import { root } from '../build/source.mjs';
import { atCleanUp } from './processes.mjs';
import { until } from './timing.mjs';

const entry = join(root, 'test/hosts/support/ssh-host.ts');

/** As much of the test runner as those hosts use. */
const runner = {
  onTestFinished: atCleanUp,
  expect: { poll: (look) => ({ toBe: (value) => until('sshd', async () => (await look()) === value) }) },
};

const { outputFiles } = await build({
  entryPoints: [entry],
  bundle: true,
  platform: 'node',
  format: 'cjs',
  external: ['vitest'],
  define: { 'import.meta.url': JSON.stringify(pathToFileURL(entry).href) },
  write: false,
});
const module = { exports: {} };
const require = createRequire(import.meta.url);
compileFunction(outputFiles[0].text, ['module', 'require'])(module, (name) =>
  name === 'vitest' ? runner : require(name),
);

/** The tests' own: a real sshd in namespaces of its own, behind a relay that can add latency. */
export const { startSshHost } = module.exports;
