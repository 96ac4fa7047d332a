import { readFileSync } from 'node:fs';

const FRAME = /^( +at (?:async )?(?:[^/\n]*\()?)((?:file:\/\/)?\/.+\.[cm]js):(\d+):(\d+)/gm;

/** An error's stack, with places in the bundles given as places in src/. The maps are read anew for each call. */
export function stackOf(error: unknown): string {
  const stack = (error instanceof Error && error.stack) || String(error);
  const maps = new Map<string, ReturnType<typeof mapOf>>();
  return stack.replace(FRAME, (frame, opening: string, bundle: string, line: string, column: string) => {
    if (!maps.has(bundle)) maps.set(bundle, mapOf(bundle));
    const found = maps.get(bundle)?.findOrigin(Number(line), Number(column));
    if (!found || !('fileName' in found) || !found.fileName) return frame;
    return `${opening}${found.fileName.replace('../', '')}:${found.lineNumber}:${found.columnNumber}`;
  });
}

/** Node itself would print the line that threw, which is most of a minified bundle. */
export function reportCrashes(): void {
  process.on('uncaughtException', (error) => {
    // The dashboard gives the terminal back first.
    if (process.listenerCount('uncaughtException') > 1) return;
    console.error(stackOf(error));
    process.exit(1);
  });
}

function mapOf(bundle: string) {
  try {
    const file = bundle.startsWith('file:') ? new URL(`${bundle}.map`) : `${bundle}.map`;
    return new (process.getBuiltinModule('node:module').SourceMap)(JSON.parse(readFileSync(file, 'utf8')));
  } catch {
    return undefined;
  }
}
