import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './source.mjs';

const LIBRARY = /[/\\]node_modules[/\\]/;

/** Ink with no top-level await, which CommonJS cannot hold, and with no tables of widths until a text needs them. */
export const cachedInk = {
  name: 'cached-ink',
  setup(esbuild) {
    esbuild.onResolve({ filter: /^yoga-layout$/ }, () => ({
      path: join(root, 'src/dashboard/components/yoga.ts'),
    }));
    // It awaits React's devtools when DEV is set, and they are not installed.
    esbuild.onLoad({ filter: /[/\\]ink[/\\]build[/\\]reconciler\.js$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replaceAll('isDev()', 'false'),
    }));
    esbuild.onResolve({ filter: /^string-width$/ }, ({ path, importer }) =>
      LIBRARY.test(importer) ? { path, namespace: 'width' } : undefined,
    );
    esbuild.onLoad({ filter: /./, namespace: 'width' }, () => ({
      contents: "export { textWidth as default } from './src/files/text-width.ts';",
      resolveDir: root,
    }));
  },
};
