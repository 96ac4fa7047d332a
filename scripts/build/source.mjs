import { createRequire } from 'node:module';
import { join } from 'node:path';
import { compileFunction } from 'node:vm';
import { build } from 'esbuild';

export const root = join(import.meta.dirname, '../..');

/** The exports of a TypeScript source file, which Node 20 cannot import by itself. */
export async function loadSource(entry) {
  const { outputFiles } = await build({
    absWorkingDir: root,
    entryPoints: [entry],
    bundle: true,
    platform: 'node',
    format: 'cjs',
    mainFields: ['module', 'main'],
    external: ['node-pty'],
    define: { 'import.meta.dirname': JSON.stringify(join(root, 'dist')) },
    write: false,
  });
  const module = { exports: {} };
  compileFunction(outputFiles[0].text, ['module', 'require'])(module, createRequire(import.meta.url));
  return module.exports;
}
