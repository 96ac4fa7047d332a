import { readFileSync } from 'node:fs';
import { root } from './source.mjs';

const LIBRARY = /[/\\]node_modules[/\\]/;

const withoutSegmenter = swap(
  /new Intl\.Segmenter\(.*\)/,
  String.raw`{
    segment(text) {
      if (/^[\x1b -~\u2500-\u257f]*$/.test(text)) return Array.from(text, (segment, index) => ({ segment, index }));
      return (this.real ??= $&).segment(text);
    },
  }`,
);

/** For each file of a library, what takes its place. */
const REWRITES = {
  // The rest of Ink drives a terminal, and is slow to load.
  'ink/build/index.js': () => `
    export { default as renderToString } from './render-to-string.js';
    export { default as Box } from './components/Box.js';
    export { default as Text } from './components/Text.js';`,
  // It awaits React's devtools when DEV is set, and they are not installed.
  'ink/build/reconciler.js': swap(/isDev\(\)/g, 'false'),
  // A drawing is kept for other terminals, so it must not depend on this one. The palette applies NO_COLOR.
  'chalk/source/vendor/supports-color/index.js': () => 'export default { stdout: { level: 1 } };',
  // Yoga awaits its wasm, unless it is given a way to start it.
  'yoga-layout/dist/src/index.js': swap(
    'const Yoga = wrapAssembly(await loadYoga());',
    `const library = {
      instantiateWasm(imports, started, url) {
        const wasm = new WebAssembly.Module(Buffer.from(url.slice(url.indexOf(',') + 1), 'base64'));
        const instance = new WebAssembly.Instance(wasm, imports);
        started(instance);
        return instance.exports;
      },
    };
    loadYoga(library);
    const Yoga = wrapAssembly(library);`,
  ),
  'yoga-layout/dist/binaries/yoga-wasm-base64-esm.js': swap(
    /h\.instantiateWasm\(d,\s*a\)/,
    'h.instantiateWasm(d,a,H)',
  ),
  // Ink compares the styles of every two cells, and nearly all are alike.
  '@alcalzone/ansi-tokenize/build/styledChars.js': swap(
    /else (\{\s+ret \+= ansiCodesToString\(diffAnsiCodes\(chars\[i - 1\])/,
    `else if (char.styles.length !== chars[i - 1].styles.length ||
      char.styles.some((style, at) => style !== chars[i - 1].styles[at])) $1`,
  ),
  // Each makes an Intl.Segmenter as it loads, which is slow, and borders and Latin letters need none.
  '@alcalzone/ansi-tokenize/build/tokenize.js': withoutSegmenter,
  'slice-ansi/tokenize-ansi.js': withoutSegmenter,
};

/**
 * Ink as the dashboard needs it: with no top-level await, so that it can be loaded in the middle of a paint, and
 * with no tables of widths until a text needs them.
 */
export const cachedInk = {
  name: 'cached-ink',
  setup(esbuild) {
    for (const [file, rewrite] of Object.entries(REWRITES))
      esbuild.onLoad({ filter: new RegExp(`/node_modules/${file}$`) }, ({ path }) => ({
        contents: rewrite(readFileSync(path, 'utf8')),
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

/** A new version of a library that no longer has the text fails the build. */
function swap(text, replacement) {
  return (source) => {
    const swapped = source.replace(text, replacement);
    if (swapped === source)
      throw new Error(`Expected ${text} in this file. Mend scripts/build/cached-ink.mjs.`);
    return swapped;
  };
}
