import { chmodSync } from 'node:fs';
import { build } from 'esbuild';

// One bundle for each process, so that each loads only what it runs. CommonJS starts faster;
// the dashboard is a module because Ink's layout engine uses top-level await.
const bundles = [
  { entry: 'src/cli/main.ts', outfile: 'dist/panefleet.cjs' },
  { entry: 'src/worker/main.ts', outfile: 'dist/worker.cjs' },
  { entry: 'src/supervisor/main.ts', outfile: 'dist/supervisor.cjs' },
];

const common = {
  absWorkingDir: new URL('..', import.meta.url).pathname,
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  mainFields: ['module', 'main'],
  minify: true,
  logLevel: 'warning',
};

await Promise.all(
  bundles.map(({ entry, outfile }) =>
    build({
      ...common,
      entryPoints: [entry],
      outfile,
      format: 'cjs',
      define: { 'import.meta.dirname': '__dirname' },
    }),
  ),
);
chmodSync(new URL('../dist/panefleet.cjs', import.meta.url), 0o755);
