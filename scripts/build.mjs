import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { crc32 } from 'node:zlib';
import { build } from 'esbuild';
import { cachedInk } from './build/cached-ink.mjs';
import { lazyLibraries } from './build/lazy-libraries.mjs';
import { licences } from './build/licences.mjs';
import { inOneByte } from './build/one-byte.mjs';
import { loadSource, root } from './build/source.mjs';
import { ownPlaces } from './build/source-maps.mjs';
import { validators } from './build/validators.mjs';

const dist = join(root, 'dist');

// CommonJS starts faster than a module.
const script = {
  format: 'cjs',
  // Else `inOneByte` would change what String.raw gives.
  supported: { 'template-literal': false },
  define: { 'import.meta.dirname': '__dirname' },
  // Some bundles hold a module's source in a string, for which publint would take them for modules.
  footer: { js: 'if (0) module.exports = {};' },
};

// For `loadBundle`. Code from V8's cache cannot use import(), so that becomes require().
const cached = { ...script, supported: { ...script.supported, 'dynamic-import': false } };

const withInk = {
  ...cached,
  define: {
    ...cached.define,
    // React's development build is slow, and leaks.
    'process.env.NODE_ENV': '"production"',
  },
  plugins: [cachedInk],
};

// One bundle for each process, so that each loads only what it runs.
const bundles = [
  { entry: 'src/worker/main.ts', name: 'worker.cjs', ...cached },
  { entry: 'src/supervisor/main.ts', name: 'supervisor.cjs', ...cached },
  { entry: 'src/demo/worker/main.ts', name: 'demo-worker.cjs', ...script },
  { entry: 'src/sandbox/network/main.ts', name: 'gate.cjs', ...cached },
  { entry: 'src/cli/show-dashboard.ts', name: 'dashboard.cjs', ...cached },
  { entry: 'src/dashboard/components/main.tsx', name: 'layout.cjs', ...withInk },
  { entry: 'src/dashboard/diff/syntax/main.ts', name: 'syntax.cjs', ...cached },
  { entry: 'src/cli/everyday.ts', name: 'everyday.cjs', ...cached },
  { entry: 'src/cli/full.ts', name: 'commands.cjs', ...cached },
  { entry: 'src/plans/read.ts', name: 'plans.cjs', ...cached },
  { entry: 'src/mcp/main.ts', name: 'mcp.cjs', ...cached },
  { entry: 'src/storage/queries.ts', name: 'stored.cjs', ...cached },
  { entry: 'src/agents/usage/price-table.ts', name: 'prices.cjs', ...cached },
  { entry: 'src/hosts/side/main.ts', name: 'host.cjs', ...cached },
  { entry: 'src/hosts/side/start.ts', name: 'host-start.cjs', ...script },
  { entry: 'src/trying/escort.ts', name: 'escort.cjs', ...script },
  { entry: 'src/files/bundles/launch.ts', name: 'launch.cjs', ...script },
  { entry: 'src/cli/main.ts', name: 'panefleet.cjs', ...script, banner: { js: '#!/usr/bin/env node' } },
];

const compiledSchemas = await validators();
const results = await Promise.all(bundles.map(bundle));
const schema = await configJsonSchema();
const { planSchema } = await loadSource('src/core/plan.ts');
const planJsonSchema = { title: 'A plan for panefleet', ...planSchema.toJSONSchema({ target: 'draft-7' }) };

mkdirSync(dist, { recursive: true });
for (const { outputFiles } of results) {
  const [places, program] = outputFiles;
  const { code, map } = inOneByte(program.text, ownPlaces(places.text));
  publish(basename(places.path), map);
  publish(basename(program.path), code);
}
// Last of the programs, so that no copy of an earlier one is kept under the new name.
publish('build-id', buildId(results.flatMap((result) => result.outputFiles)));
publish('panefleet.schema.json', `${JSON.stringify(schema, null, 2)}\n`);
publish('plan.schema.json', `${JSON.stringify(planJsonSchema, null, 2)}\n`);
publish('THIRD-PARTY-LICENSES.txt', licences(results.map((result) => result.metafile)));

async function bundle({ entry, name, plugins = [], ...options }) {
  const result = await build({
    absWorkingDir: root,
    entryPoints: [entry],
    outfile: join(dist, name),
    bundle: true,
    platform: 'node',
    target: 'node20.19',
    mainFields: ['module', 'main'],
    external: ['node-pty'],
    minify: true,
    // Not linked, since Node would then read them at each start under --enable-source-maps.
    sourcemap: 'external',
    sourcesContent: false,
    legalComments: 'none',
    logLevel: 'warning',
    metafile: true,
    write: false,
    plugins: [compiledSchemas, lazyLibraries, ...plugins],
    ...options,
  });
  if (result.warnings.length > 0) throw new Error(`${entry} has warnings, shown above. Nothing was written.`);
  return result;
}

/** Names the supervisor, and all that it starts, by their content. */
function buildId(files) {
  const sumOf = (names) =>
    files
      .reduce((sum, file) => (names.includes(basename(file.path)) ? crc32(file.contents, sum) : sum), 0)
      .toString(36);
  return `${sumOf(['supervisor.cjs'])}-${sumOf(['worker.cjs', 'gate.cjs', 'prices.cjs', 'host.cjs', 'host-start.cjs'])}`;
}

async function configJsonSchema() {
  const { configSchema } = await loadSource('src/core/config.ts');
  return { title: 'panefleet.json', ...configSchema.toJSONSchema({ io: 'input', target: 'draft-7' }) };
}

/** By rename: a running fleet starts workers from these files, and must never meet half of one. */
function publish(name, text) {
  const draft = join(dist, `.${name}.${process.pid}`);
  writeFileSync(draft, text, { mode: text.startsWith('#!') ? 0o755 : 0o644 });
  renameSync(draft, join(dist, name));
}
