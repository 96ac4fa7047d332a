import { createRequire } from 'node:module';
import { join } from 'node:path';
import { compileFunction } from 'node:vm';
import { buildSync } from 'esbuild';

// One bundle runs several times faster than the test runner's modules, and its functions can be replaced.
const [bundle] = buildSync({
  entryPoints: [join(import.meta.dirname, 'seeds.ts')],
  bundle: true,
  platform: 'node',
  format: 'cjs',
  write: false,
}).outputFiles;

/** The simulation. `sabotage` is code that runs in the scope of its modules. */
export function loadSimulation(sabotage = ''): typeof import('./seeds.ts') {
  const module = { exports: {} };
  const code = `'use strict';${bundle?.text}\n${sabotage}`;
  compileFunction(code, ['module', 'require'])(module, createRequire(import.meta.url));
  return module.exports as typeof import('./seeds.ts');
}
