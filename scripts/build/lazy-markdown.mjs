import { root } from './source.mjs';

/** markdown-it builds its tables as it loads, which only a process that reads Markdown should pay for. */
export const lazyMarkdown = {
  name: 'lazy-markdown',
  setup(esbuild) {
    esbuild.onResolve({ filter: /^markdown-it$/, namespace: 'file' }, ({ path }) => ({
      path,
      namespace: 'lazy',
    }));
    esbuild.onLoad({ filter: /./, namespace: 'lazy' }, () => ({
      contents: "export default (options) => require('./markdown-it.mjs').default(options);",
      resolveDir: `${root}/node_modules/markdown-it/dist`,
    }));
  },
};
