import { chmodSync, cpSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, onTestFinished, test } from 'vitest';
import { BINARY, makeFleet } from '../support/fleet.ts';
import { scratch } from '../support/repo.ts';

function install() {
  const dist = join(scratch(), 'an (odd) place');
  cpSync(dirname(BINARY), dist, { recursive: true, filter: (path) => !/\/\.[^/]+\.(cache|tmp)$/.test(path) });
  const node = (...args) => execa(process.execPath, args, { reject: false });
  const help = async (...flags) => (await node(...flags, join(dist, 'panefleet.cjs'), '--help')).stdout;
  return { dist, node, help, cache: join(dist, `.everyday.cjs.${process.version}.cache`) };
}

describe('the code cache', () => {
  test('is written by the first command and accepted by the next', async () => {
    const { help, cache } = install();
    const first = await help();
    const { mtimeMs } = statSync(cache);
    expect([await help(), statSync(cache).mtimeMs]).toEqual([first, mtimeMs]);
  });

  test('is kept for each part of the commands, which compile different code', async () => {
    const { dist, node } = install();
    for (const command of ['status', 'wait']) await node(join(dist, 'panefleet.cjs'), command, '--help');
    const caches = readdirSync(dist).filter((name) => name.endsWith('.cache'));
    expect(caches).toEqual(['status', 'wait'].map((part) => `.${part}.${process.version}.cache`));
  });

  test('is not used for other code of the same length', async () => {
    const { dist, help } = install();
    await help();
    const bundle = join(dist, 'everyday.cjs');
    writeFileSync(bundle, readFileSync(bundle, 'utf8').replaceAll('Check the set-up', 'CHECK THE SET-UP'));
    expect(await help()).toContain('CHECK THE SET-UP');
  });

  test.for([
    ['empty', () => ''],
    ['damaged', (bytes) => bytes.fill(0xff, 1000, 10_000)],
  ])('is replaced if it is %s', async ([, spoil]) => {
    const { help, cache } = install();
    const first = await help();
    writeFileSync(cache, spoil(readFileSync(cache)));
    const { mtimeMs } = statSync(cache);
    expect(await help()).toBe(first);
    expect(statSync(cache).mtimeMs).not.toBe(mtimeMs);
  });

  test('is replaced if V8 refuses it', async () => {
    const { help, cache } = install();
    const first = await help('--no-opt');
    const { mtimeMs } = statSync(cache);
    expect(await help()).toBe(first);
    expect(statSync(cache).mtimeMs).not.toBe(mtimeMs);
  });

  test('is done without where it cannot be written', async () => {
    const { dist, node, cache } = install();
    // This stops root too, which ignores the mode.
    mkdirSync(cache);
    chmodSync(dist, 0o555);
    onTestFinished(() => chmodSync(dist, 0o755));
    const before = readdirSync(dist);
    expect(await node(join(dist, 'panefleet.cjs'), '--help')).toMatchObject({ exitCode: 0, stderr: '' });
    expect(readdirSync(dist)).toEqual(before);
  });
});

describe('a crash names the file and line in src/', () => {
  function placeOf(file, code) {
    const lines = readFileSync(new URL(`../../${file}`, import.meta.url), 'utf8').split('\n');
    return `${file}:${lines.findIndex((line) => line.includes(code)) + 1}:`;
  }

  /** Options with which Node breaks a built-in before the program starts. */
  function breaking(code) {
    const file = join(scratch(), 'fault.cjs');
    writeFileSync(file, code);
    return { NODE_OPTIONS: `--require ${file}` };
  }

  test.for([[['status', '--json']], [['status']]])('in %j, with a cache or without', async ([args]) => {
    const fleet = makeFleet();
    const binary = join(install().dist, 'panefleet.cjs');
    const env = breaking('process.getuid = () => null.broken');
    for (const _ of ['without', 'with']) {
      const { stderr } = await execa(process.execPath, [binary, ...args], {
        cwd: fleet.repo.dir,
        env,
        reject: false,
      });
      expect(stderr).toContain(placeOf('src/git/repository.ts', 'process.getuid'));
    }
  });

  test('in the supervisor, where nothing catches it', async () => {
    const { dist, node } = install();
    const fault = 'data:text/javascript,process.getuid=()=>{throw new Error("broken")}';
    const { exitCode, stderr } = await node(
      '--import',
      fault,
      join(dist, 'launch.cjs'),
      join(dist, 'supervisor.cjs'),
      dist,
      dist,
    );
    expect(exitCode).toBe(1);
    expect(stderr).toMatch(/^Error: broken\n/);
    expect(stderr).toContain(placeOf('src/storage/paths.ts', 'process.getuid'));
  });

  test('in the dashboard, on the screen that it has given back', async () => {
    const fleet = makeFleet();
    const env = breaking('require("node:string_decoder").StringDecoder.prototype.write = undefined');
    const screen = fleet.openDashboard({ env });
    await screen.shows('To begin');
    screen.press('j');
    expect((await screen.exited).exitCode).toBe(1);
    expect(screen.text()).toContain('src/dashboard/terminal/');
  });
});
