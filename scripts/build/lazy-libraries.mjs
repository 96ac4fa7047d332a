import { join } from 'node:path';
import { root } from './source.mjs';

/** The functions that we call of each. */
const LIBRARIES = {
  'markdown-it': ['default'],
  unbash: ['parse', 'forEachChild'],
  yaml: ['parseDocument'],
};

/** These build their tables as they load, which only a process that calls them should pay for. */
export const lazyLibraries = {
  name: 'lazy-libraries',
  setup(esbuild) {
    const filter = new RegExp(`^(${Object.keys(LIBRARIES).join('|')})$`);
    esbuild.onResolve({ filter }, ({ path, importer }) =>
      importer.startsWith(join(root, 'src')) ? { path, namespace: 'lazy' } : undefined,
    );
    // As an import would find it, or the bundle would hold a second copy.
    esbuild.onResolve({ filter, namespace: 'lazy' }, ({ path }) =>
      esbuild.resolve(path, { kind: 'import-statement', resolveDir: root, namespace: 'file' }),
    );
    esbuild.onLoad({ filter, namespace: 'lazy' }, ({ path }) => ({
      contents: LIBRARIES[path]
        .map((name) => `const $${name} = (...args) => require('${path}').${name}(...args);`)
        .concat(`export { ${LIBRARIES[path].map((name) => `$${name} as ${name}`)} };`)
        .join('\n'),
    }));
  },
};
