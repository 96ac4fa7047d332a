import { existsSync, mkdirSync, mkdtempSync, realpathSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { GREETING, readLineFrom } from '../wire.ts';

// This comes to a host as an argument of `node -e`. It asks for the build if that is not there, and then runs it.

async function start([given = '', build = '', ...args]: string[]): Promise<void> {
  const folder = resolve(
    homedir(),
    given.replace(/^\$(\w+)/, (word, name) => process.env[name] || fail(`${word} is not set there`)),
  );
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const place = join(realpathSync(folder), 'repo', '.git', 'panefleet', '.programs', build);
  if (!existsSync(place)) await install(place);
  const launch = join(place, 'launch.cjs');
  process.argv = [process.execPath, launch, join(place, 'host.cjs'), folder, ...args];
  require(launch);
}

async function install(place: string): Promise<void> {
  console.log(`\n${GREETING} wants`);
  const packed = (await readLineFrom(process.stdin)) ?? process.exit(1);
  const files: Record<string, string> = JSON.parse(gunzipSync(Buffer.from(packed, 'base64')).toString());
  mkdirSync(dirname(place), { recursive: true, mode: 0o700 });
  const draft = mkdtempSync(`${place}.`);
  try {
    for (const [name, text] of Object.entries(files)) writeFileSync(join(draft, name), text, { flush: true });
    if (!existsSync(place)) renameSync(draft, place);
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}

function fail(why: string): never {
  console.log(`\n${GREETING} refuses ${JSON.stringify(why)}`);
  process.exit(1);
}

start(process.argv.slice(2)).catch((error) => fail(`panefleet cannot be installed there: ${error.message}`));
