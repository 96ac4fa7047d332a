import { accessSync, constants, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { Script } from 'node:vm';
import { crc32 } from 'node:zlib';
import { replaceFile } from '../replace.ts';

/** By then a process has compiled what it needs to start, and V8 has dropped none of it as unused. */
export const WARM_MS = 1000;

/**
 * Runs a CommonJS bundle and returns its exports. V8's compiled code is kept beside it, to spare the next
 * start the parsing. That holds only what one run compiled, so each `use` of a bundle has its own.
 * A bundle has its own copy of every class, so `instanceof` fails across two of them.
 */
export function loadBundle<Exports>(file: string, use?: string): Exports {
  const source = readFileSync(file);
  const cacheFile = join(dirname(file), `.${use ?? basename(file)}.${process.version}.cache`);
  // V8 compares only the length of the source, and crashes on a cache that is damaged.
  const seed = crc32(source, crc32(process.execPath));
  const cachedData = readCache(cacheFile, seed);
  const wrapped = `(function (module, exports, require, __dirname) {\n${source}\n})`;
  const script = new Script(wrapped, { filename: file, lineOffset: -1, cachedData });
  if (!cachedData || script.cachedDataRejected) whenWarm(() => writeCache(cacheFile, seed, script));

  const module = { exports: {} };
  script.runInThisContext()(module, module.exports, requireLazily, dirname(file));
  return module.exports as Exports;
}

/** A bundle asks for all of these at its start, each takes a millisecond or more, and most commands use none. */
const SLOW =
  /^(node:)?(child_process|crypto|fs\/promises|os|readline(\/promises)?|timers\/promises|https?|tty)$/;

function requireLazily(name: string): unknown {
  if (!SLOW.test(name)) return require(name);
  let loaded: object | undefined;
  const real = (): object => (loaded ??= require(name));
  return new Proxy(
    {},
    {
      get: (_, key) => Reflect.get(real(), key),
      ownKeys: () => Reflect.ownKeys(real()),
      getOwnPropertyDescriptor: (_, key) =>
        Object.hasOwn(real(), key) ? { enumerable: true, configurable: true } : undefined,
    },
  );
}

function readCache(file: string, seed: number): Buffer | undefined {
  try {
    const bytes = readFileSync(file);
    return bytes.readUInt32LE(bytes.length - 4) === crc32(bytes.subarray(0, -4), seed)
      ? bytes.subarray(0, -4)
      : undefined;
  } catch {
    return undefined;
  }
}

function writeCache(file: string, seed: number, script: Script): void {
  try {
    accessSync(dirname(file), constants.W_OK);
    const code = script.createCachedData();
    const sum = Buffer.alloc(4);
    sum.writeUInt32LE(crc32(code, seed));
    replaceFile(file, Buffer.concat([code, sum]), { mode: statSync(dirname(file)).mode & 0o644 });
  } catch {
    // A read-only install or a full disk only starts slower.
  }
}

/** Also at once, for a process that is killed before that, as one that reports done is. */
function whenWarm(act: () => void): void {
  setImmediate(act);
  process.once('exit', act);
  setTimeout(() => process.off('exit', act) && act(), WARM_MS).unref();
}
