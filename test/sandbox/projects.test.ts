import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test, vi } from 'vitest';
import { sandboxAsked } from '../../src/core/sandbox/asked.ts';
import { findProgram } from '../../src/files/find-program.ts';
import { linesSandbox } from '../../src/sandbox/lines.ts';
import { registryHosts } from '../../src/sandbox/registries.ts';
import { fleetPaths } from '../../src/storage/paths.ts';
import { checkoutAt, makeRepo, scratch } from '../support/repo.ts';
import { startRegistry, startServer } from './world.ts';

/** A project of a user whose home is empty and outside the temp folder. `sh` runs a line as `setup` would. */
function project(tool: string, skip, files = {}, settings = {}) {
  skip(!findProgram(tool, process.env.PATH), `${tool} is not installed`);
  vi.stubEnv('TMPDIR', '/var/tmp');
  const [repo, home] = [makeRepo({ files: { 'README.md': '', ...files } }), checkoutAt(scratch())];
  vi.unstubAllEnvs();
  const paths = fleetPaths({ root: repo.dir, commonDir: join(repo.dir, '.git') });
  const cwd = join(paths.checkouts('test'), 'unit');
  repo.git('worktree', 'add', '--detach', cwd);
  const toolchains = {
    RUSTUP_HOME: process.env.RUSTUP_HOME ?? join(homedir(), '.rustup'),
    PYENV_ROOT: process.env.PYENV_ROOT ?? join(homedir(), '.pyenv'),
  };
  const env = { PATH: process.env.PATH, HOME: home.dir, ...toolchains, ...settings };
  async function sh(line: string) {
    const [program, ...args] = linesSandbox(paths, cwd, sandboxAsked(true), env).around([
      '/bin/sh',
      '-ec',
      line,
    ]);
    const { all, exitCode } = await execa(program, args, {
      cwd,
      env,
      extendEnv: false,
      all: true,
      reject: false,
      stdin: 'ignore',
    });
    expect(exitCode, all).toBe(0);
    return all;
  }
  return { repo, home, env, sh, hosts: () => registryHosts(repo.dir, env) };
}

function zipOf(files: Record<string, string>): Buffer {
  const script = `import json, sys, zipfile
with zipfile.ZipFile(sys.argv[1], 'w') as out:
    for name, text in json.loads(sys.argv[2]).items(): out.writestr(name, text)`;
  const file = join(scratch(), 'archive.zip');
  execFileSync('python3', ['-c', script, file, JSON.stringify(files)]);
  return readFileSync(file);
}

const serving = (files: Record<string, string | Buffer>) =>
  startServer(({ url }, response) =>
    response.writeHead(url in files ? 200 : 404, { 'content-type': 'text/html' }).end(files[url]),
  );

test.for(['npm', 'pnpm', 'yarn', 'bun'])('%s installs and tests', async (tool, { skip }) => {
  const mirror = await startRegistry();
  const manifest = { dependencies: { left: '1.0.0' }, scripts: { test: `node -p "require('left')"` } };
  const { sh, hosts } = project(tool, skip, {
    'package.json': JSON.stringify(manifest),
    '.npmrc': `registry=${mirror.url}\naudit=false\nupdate-notifier=false\n`,
    '.yarnrc': `registry "${mirror.url}"\ndisable-self-update-check true\n`,
    '.gitignore': 'node_modules\n*lock*\n',
  });
  expect(await sh(`${tool} install; ${tool} run test`)).toContain('from the mirror');
  expect(await sh('git status --short')).toBe('');
  expect(await hosts()).toContain(mirror.address);
});

test.for([
  ['python3', 'python3 -m venv .venv; .venv/bin/pip install --disable-pip-version-check left'],
  ['uv', 'uv venv; uv pip install left'],
])('%s installs into a virtualenv', async ([tool, install], { skip }) => {
  const wheel = 'left-1.0-py3-none-any.whl';
  const mirror = await serving({
    '/simple/left/': `<a href="/${wheel}">${wheel}</a>`,
    [`/${wheel}`]: zipOf({
      'left.py': 'print("from the mirror")',
      'left-1.0.dist-info/METADATA': 'Metadata-Version: 2.1\nName: left\nVersion: 1.0\n',
      'left-1.0.dist-info/WHEEL': 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n',
      'left-1.0.dist-info/RECORD': '',
    }),
  });
  const { sh, home, hosts } = project(tool, skip);
  const index = `${mirror.url}/simple`;
  home.write(
    tool === 'uv'
      ? { '.config/uv/uv.toml': `index-url = "${index}"` }
      : { '.config/pip/pip.conf': `[global]\nindex-url = ${index}\n` },
  );
  expect(await sh(`${install}; .venv/bin/python -c 'import left'`)).toContain('from the mirror');
  expect(await hosts()).toContain(mirror.address);
});

test('cargo fetches and tests', async ({ skip }) => {
  const crate = (name, more = '') =>
    `[package]\nname = "${name}"\nversion = "1.0.0"\nedition = "2021"\n${more}`;
  const left = makeRepo({ files: { 'Cargo.toml': crate('left'), 'src/lib.rs': 'pub const N: u8 = 1;' } });
  const { sh, home, hosts } = project('cargo', skip, {
    'Cargo.toml': crate('shop', `[dependencies]\nleft = { git = "file://${left.dir}" }\n`),
    'src/lib.rs': '#[test] fn one() { assert_eq!(left::N, 1) }',
  });
  const printed = await sh('cargo test');
  expect(printed).toContain('1 passed');
  expect(printed).not.toContain('warning');

  const wildcards = async () => (await hosts()).filter((host) => host.startsWith('*.'));
  expect(await wildcards()).toHaveLength(1);
  home.write({
    '.cargo/config.toml':
      '[source.crates-io]\nreplace-with = "own"\n[source.own]\nregistry = "sparse+https://index.example/"\n',
    '.cargo/registry/index/index.example-0123/config.json': '{"dl": "https://files.example/crates"}',
    '.cargo/registry/index/other.example-0123/config.json': '{"dl": "https://unlisted.example/crates"}',
  });
  expect((await hosts()).filter((host) => host.endsWith('.example'))).toEqual([
    'files.example',
    'index.example',
  ]);
  expect(await wildcards()).toEqual([]);
});

test('go downloads and tests', async ({ skip }) => {
  const module = 'module left.example/left\n';
  const mirror = await serving({
    '/left.example/left/@v/v1.0.0.info': '{"Version": "v1.0.0"}',
    '/left.example/left/@v/v1.0.0.mod': module,
    '/left.example/left/@v/v1.0.0.zip': zipOf({
      'left.example/left@v1.0.0/go.mod': module,
      'left.example/left@v1.0.0/left.go': 'package left\nconst N = 1\n',
    }),
  });
  const files = {
    'go.mod': 'module shop\ngo 1.19\nrequire left.example/left v1.0.0\n',
    'main.go': 'package main\nimport "left.example/left"\nfunc main() { println("got", left.N) }\n',
  };
  const { sh, hosts } = project('go', skip, files, {
    GOPROXY: mirror.url,
    GOSUMDB: 'off',
    GOFLAGS: '-mod=mod -modcacherw',
    CGO_ENABLED: '0',
  });
  expect(await sh('go test; go run .')).toContain('got 1');
  expect(await hosts()).toContain(mirror.address);
});

test("a login that only publishes is hidden, and one for the project's registry is not", async ({ skip }) => {
  const { sh, home, repo, hosts } = project('npm', skip);
  home.write({ '.npmrc': '//mirror.example/:_authToken=made-up\n' });
  expect(await sh('npm config get fund; cat ~/.npmrc || :')).toMatch(/^true\n.*denied$/);
  repo.write({ '.npmrc': '@shop:registry=https://me:made-up@mirror.example/\n' });
  expect(await sh('cat ~/.npmrc')).toContain('made-up');
  expect(await hosts()).toContain('mirror.example');
});

test('a tool that was too slow to name its registry is asked again', async () => {
  const bin = scratch();
  const repo = makeRepo({ files: { busy: '' } });
  const npm = `#!/bin/sh\n[ -e busy ] && exec /bin/sleep 60\necho '"registry": "https://registry.example.test/"'\n`;
  writeFileSync(join(bin, 'npm'), npm, { mode: 0o755 });
  symlinkSync(findProgram('bwrap', process.env.PATH), join(bin, 'bwrap'));
  const hosts = () => registryHosts(repo.dir, { PATH: bin, HOME: bin });
  expect(await hosts()).toEqual([]);
  rmSync(join(repo.dir, 'busy'));
  expect(await hosts()).toEqual(['registry.example.test']);
});
