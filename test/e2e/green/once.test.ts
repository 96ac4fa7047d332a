import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, onTestFinished, test } from 'vitest';
import { makeFleet } from '../../support/fleet.ts';
import { checkoutAt, makeRepo, scratch } from '../../support/repo.ts';
import { PYTHON, TOOLS } from './projects.ts';

const PASS = '"$PANEFLEET" verdict pass';
const shelf = (fleet) => join(fleet.paths.checkouts('cache.lock'), 'outputs');

describe('a setup with inputs and outputs', () => {
  const files = {
    '.gitignore': 'deps\n',
    lock: 'one\n',
    extra: 'as on BASE\n',
    'install.sh': 'echo >>"$STAGE/installs"; mkdir deps; cat lock extra >deps/made\n',
  };
  const INSTALL = { run: 'sh install.sh', inputs: ['lock'], outputs: ['deps'] };
  const MATCHES = 'test "$(cat deps/made)" = "$(cat lock; echo as on BASE)"';
  const fleetWith = (config = {}) =>
    makeFleet({ files, config: { setup: [INSTALL], checks: [MATCHES], ...config } });
  const merge = async (fleet, id, builder = 'build') => {
    await fleet.add(id, builder);
    await fleet.ok('run');
    expect((await fleet.unit(id)).state).toBe('merged');
  };

  test('runs once for all who come at once, while other lines always run, and none changes what another gets', async () => {
    const spoil = 'echo spoilt >deps/made; : >deps/more';
    const fresh = `${MATCHES} && test ! -e deps/more`;
    const fleet = fleetWith({
      setup: [
        { ...INSTALL, run: 'until [ -e "$STAGE/go" ]; do sleep 0.05; done; sh install.sh' },
        'echo >>"$STAGE/others"',
      ],
      checks: [`echo >>"$STAGE/checks"; ${fresh} && { ${spoil}; }`],
      reviewers: ['scripted'],
    });
    fleet.script({
      builder: `${fresh} && { ${spoil}; build; }`,
      reviewer: `${fresh} && { ${spoil}; ${PASS}; }`,
    });
    await fleet.init();
    for (const id of ['a', 'b', 'c']) await fleet.add(id);
    const dispatched = fleet.ok('dispatch', 'a', 'b', 'c');
    const waiting = () =>
      readdirSync(join(fleet.paths.run('test'), 'checks')).filter((log) => log.includes('builder'));
    await expect.poll(waiting).toHaveLength(3);
    fleet.open('go');
    await dispatched;
    await fleet.ok('run');
    for (const id of ['a', 'b', 'c']) await fleet.reaches(id, 'merged');
    expect(fleet.staged('installs')).toBe('\n');
    expect(fleet.staged('others').length).toBe(6 + fleet.staged('checks').length);
  });

  test("is made again for new inputs, its own script among them, and from nothing else of a head's", async () => {
    const fleet = fleetWith({ reviewers: ['scripted'] });
    fleet.script({ reviewer: PASS });
    await fleet.init();
    await merge(fleet, 'a', 'commit lock two; commit extra mine; "$PANEFLEET" done');
    expect(fleet.staged('installs')).toBe('\n\n');

    await fleet.ok('pause');
    await fleet.add('b', 'commit install.sh "exit 7"; "$PANEFLEET" done --tests-changed Why');
    await fleet.ok('dispatch', 'b');
    await fleet.reaches('b', 'rejected');
    expect(fleet.ledger()).toContain('the setup `sh install.sh` failed with status 7');
  });

  test('is made again after a write to the cache, which the sandbox refuses, and after clean', async () => {
    const fleet = fleetWith({
      checks: [
        `${MATCHES} && for file in ../../cache.lock/outputs/*/files/deps/made; do test -f $file && ! (echo x >$file); done`,
      ],
      reviewers: ['scripted'],
    });
    fleet.script({ reviewer: PASS });
    await fleet.init();
    await merge(fleet, 'a');
    writeFileSync(join(shelf(fleet), readdirSync(shelf(fleet))[0], 'files/deps/made'), 'spoilt');
    await merge(fleet, 'b', `${MATCHES} && build`);
    expect(fleet.staged('installs')).toBe('\n\n');
    expect(await fleet.ok('clean')).toContain('cache of setups and checkouts is emptied');
    expect(readdirSync(shelf(fleet))).toEqual([]);
    await merge(fleet, 'c');
    expect(fleet.staged('installs')).toBe('\n\n\n');
  });

  test('drops the least lately used to stay within cacheGb, and keeps nothing that is larger', async () => {
    const large = { ...INSTALL, run: 'sh install.sh; head -c 700000 /dev/urandom >deps/large' };
    const config = { setup: [large], checks: [MATCHES], reviewers: ['scripted'] };
    const fleet = fleetWith({ ...config, cacheGb: 0.001 });
    fleet.script({ reviewer: PASS });
    await fleet.init();
    await merge(fleet, 'a', 'commit lock two; "$PANEFLEET" done');
    const kept = readdirSync(shelf(fleet)).map((key) =>
      readFileSync(join(shelf(fleet), key, 'files/deps/made'), 'utf8'),
    );
    expect(kept).toEqual(['two\nas on BASE\n']);

    await fleet.ok('clean');
    fleet.configure({ ...config, cacheGb: 0.0001 });
    await merge(fleet, 'b');
    expect(readdirSync(shelf(fleet))).toEqual([]);
    expect(fleet.ledger()).toContain('runs in every checkout, because its outputs take more than');
  });

  test.for([
    ['a misspelt input', [{ ...INSTALL, inputs: ['lcok'] }], 'no file matches its "inputs"'],
    ['a misspelt output', [{ ...INSTALL, outputs: ['dpes'] }], 'it makes none of its "outputs"'],
    [
      'an empty folder that another line made',
      ['mkdir empty', { ...INSTALL, run: 'cd empty && cd .. && sh install.sh' }],
      'it fails in a checkout of BASE',
    ],
  ])('runs in every checkout, and says why, given %s', async ([, setup, why]) => {
    const fleet = fleetWith({ setup });
    await fleet.init();
    await fleet.add('a', `${MATCHES} && build`);
    await fleet.ok('dispatch', 'a');
    await fleet.reaches('a', 'built');
    expect(fleet.ledger().split(why)).toHaveLength(2);
  });

  const build = (run, ...inputs) => ({ run: `${run} >out`, inputs, outputs: ['out'] });

  test.for([
    ['a file that a plain line wrote', ['cp shared/word copied', build('cat cop*', 'lock')]],
    [
      "what a plain line did to another's outputs",
      [INSTALL, 'cp shared/word deps/patch', build('cat deps/*', 'lock')],
    ],
    [
      'what an entry that runs every time made',
      [{ run: 'npm ci --offline', cache: false }, build('cat node_modules/*/word', 'lock')],
    ],
    ['a linked folder', [build('cat all/*/word', 'all/**/word')]],
    ['a submodule', [build('cat libs/*/word', 'libs/**/word')]],
  ])('gives no stale outputs after a change that reaches it through %s', async ([, setup]) => {
    const fleet = makeFleet({
      env: { ...TOOLS, npm_config_update_notifier: 'false', npm_config_audit: 'false' },
      files: {
        ...files,
        ...{
          'shared/word': 'good\n',
          'all/word': '',
          'libs/word': '',
          'shared/package.json': '{"name":"shared"}',
        },
        'package.json': JSON.stringify({ dependencies: { shared: 'file:shared' } }),
      },
      config: { setup, checks: ['grep good out'] },
    });
    const { dir, git } = fleet.repo;
    execFileSync('npm', ['install', '--offline', '--package-lock-only'], { cwd: dir, env: fleet.env });
    const lib = makeRepo({ files: { word: 'good\n' } });
    const bad = lib.commit({ word: 'bad\n' });
    git('-c', 'protocol.file.allow=always', 'submodule', 'add', lib.dir, 'libs/lib');
    git('-C', 'libs/lib', 'checkout', 'HEAD^');
    symlinkSync('../shared', join(dir, 'all/linked'));
    git('add', 'all', 'libs', 'package-lock.json');
    git('commit', '-m', 'Link');
    await fleet.init();
    const breaks = `git -C libs/lib checkout -q ${bad}; git add libs; commit shared/word bad`;
    await fleet.add('a', `grep good out && { ${breaks}; "$PANEFLEET" done; }`);
    await fleet.ok('dispatch', 'a');
    await fleet.reaches('a', 'rejected');
    expect(fleet.ledger()).toContain('the check `grep good out` failed');
  });

  test('gives each checkout a virtualenv that leads into that checkout, and outputs older than every source', async () => {
    const venv = `${PYTHON} -m venv --without-pip .venv; echo "$PWD/src" >"$(echo .venv/lib/python*/site-packages)/calc.pth"; ln -s "$PWD/src" .venv/link; echo >>"$STAGE/installs"`;
    const fleet = makeFleet({
      files: { '.gitignore': '.venv\n__pycache__\n', 'src/calc.py': 'SUM = 5\n', 'requirements.txt': '' },
      config: {
        setup: [{ run: venv, inputs: ['requirements.txt'], outputs: ['.venv'] }],
        checks: [
          '. .venv/bin/activate; test "$VIRTUAL_ENV" = "$PWD/.venv" && test .venv/link -ef src && test src/calc.py -nt .venv/pyvenv.cfg',
          '.venv/bin/python -c "import calc; assert calc.SUM == 5"',
        ],
      },
    });
    await fleet.init();
    await fleet.add('good', 'build');
    await fleet.add('bad', 'commit src/calc.py "SUM = 6"; "$PANEFLEET" done');
    await fleet.ok('dispatch', 'good', 'bad');
    await fleet.reaches('good', 'built');
    await fleet.reaches('bad', 'rejected');
    expect(fleet.staged('installs')).toBe('\n');
  });
});

describe("the project's own install", () => {
  /** A project with its lockfile, whose one dependency is a program from a server of ours. */
  async function project(manager, { scripts = {}, ofDependency = {} } = {}) {
    const dir = scratch();
    checkoutAt(dir).write({
      'package/package.json': JSON.stringify({
        name: 'greet',
        version: '1.0.0',
        bin: 'greet.js',
        scripts: ofDependency,
      }),
      'package/greet.js':
        '#!/usr/bin/env node\nprocess.exit(__filename.startsWith(process.cwd()) ? 0 : 1);\n',
    });
    const tarball = execFileSync('tar', ['-cz', 'package'], { cwd: dir });
    const server = createServer((_, response) => response.end(tarball)).listen(0, '127.0.0.1');
    await once(server, 'listening');
    onTestFinished(() => server.close());
    const registry = `http://127.0.0.1:${server.address().port}`;
    const env = {
      ...TOOLS,
      ...{ npm_config_registry: registry, npm_config_audit: 'false', npm_config_update_notifier: 'false' },
      ...{ YARN_REGISTRY: registry, YARN_DISABLE_SELF_UPDATE_CHECK: 'true' },
    };
    const dependencies = { greet: `${registry}/greet-1.0.0.tgz` };
    const manifest = { name: 'app', scripts: { test: 'greet', ...scripts }, dependencies };
    const fleet = makeFleet({
      env,
      files: { '.gitignore': 'node_modules\n', 'package.json': JSON.stringify(manifest) },
    });
    await execa(manager, ['install', '--ignore-scripts'], {
      cwd: fleet.repo.dir,
      env: fleet.env,
      extendEnv: false,
    });
    fleet.repo.git('add', '*lock*');
    fleet.repo.git('commit', '-m', 'Lock');
    await fleet.init();
    await fleet.add('a', `${manager} test && build`);
    return fleet;
  }

  /** The first line of each checkout's setup. */
  function setups(fleet) {
    const folder = join(fleet.paths.run('test'), 'checks');
    const logs = readdirSync(folder).filter((log) => log.endsWith('.1.log'));
    return logs
      .map((log) => (readFileSync(join(folder, log), 'utf8').startsWith('[its outputs') ? 'given' : 'run'))
      .sort();
  }

  test.for(['npm', 'pnpm', 'yarn'])('by %s runs once, with no config', async (manager) => {
    const fleet = await project(manager);
    await fleet.ok('dispatch', 'a');
    await fleet.reaches('a', 'built');
    expect(setups(fleet)).toEqual(['given', 'given', 'run']);
  });

  test.for([
    [
      'a script of its own',
      { scripts: { postinstall: 'touch made' } },
      'package.json has a postinstall script',
    ],
    [
      'a dependency that writes to the project',
      { ofDependency: { postinstall: 'touch "$INIT_CWD/made"' } },
      'it also writes made',
    ],
  ])('runs in every checkout given %s', async ([, options, why]) => {
    const fleet = await project('npm', options);
    fleet.script({ 'a.builder': 'test -e made && build' });
    await fleet.ok('dispatch', 'a');
    await fleet.reaches('a', 'built');
    expect(setups(fleet)).not.toContain('given');
    expect(fleet.ledger()).toContain(why);
  });

  test.for([
    ['npm', /failed with status 1: the lockfile is out of date. Missing: more@/],
    ['pnpm', /failed with status 1: ERR_PNPM_OUTDATED_LOCKFILE/],
    ['yarn', /failed with status 1: error Your lockfile needs to be updated/],
  ])('by %s that fails is told by its cause', async ([manager, cause]) => {
    const fleet = await project(manager);
    const add = `sed 's/"greet":\\("[^"]*"\\)/&,"more":\\1/; s/1.0.0.tgz"}/2.tgz"}/' package.json`;
    fleet.script({ 'a.builder': `commit package.json "$(${add})"; "$PANEFLEET" done` });
    await fleet.ok('dispatch', 'a');
    await fleet.reaches('a', 'rejected');
    expect(fleet.ledger()).toMatch(cause);
  });
});
