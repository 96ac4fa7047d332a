import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { makeFleet } from '../../support/fleet.ts';
import { makeRepo } from '../../support/repo.ts';
import { BREAK, fleetOn, PROJECTS, PYTHON, TOOLS, VENV_SETUP } from './projects.ts';

const project = PROJECTS.pytest;

function installEditable(python, repo, env = {}, ...options) {
  const offline = ['--no-index', '--no-build-isolation', '--break-system-packages', ...options];
  execFileSync(python, ['-m', 'pip', 'install', ...offline, '-e', repo.dir], {
    stdio: 'pipe',
    env: { PATH: '/usr/bin:/bin', ...env },
  });
}

function activate(fleet, venv) {
  execFileSync(PYTHON, ['-m', 'venv', '--without-pip', '--system-site-packages', venv]);
  installEditable(join(venv, 'bin/python'), fleet.repo);
  Object.assign(fleet.env, { VIRTUAL_ENV: venv, PATH: `${venv}/bin:/usr/bin:${fleet.env.PATH}` });
}

test.each([
  ['an active virtualenv in the checkout', (fleet) => activate(fleet, join(fleet.repo.dir, '.venv'))],
  ['an active virtualenv elsewhere', (fleet) => activate(fleet, join(fleet.env.HOME, 'venv'))],
  [
    "the user's own site",
    ({ repo, env }) => {
      installEditable(PYTHON, repo, { HOME: env.HOME }, '--user');
      env.PATH = `/usr/bin:${env.PATH}`;
    },
  ],
])('an editable install in %s passes nothing, and the run names a setup', async (name, install) => {
  const config = { checks: ['python3 -m pytest -q'], setup: undefined };
  const fleet = fleetOn(project, { config });
  install(fleet);
  await fleet.edits('breaks', [[project.source, ...BREAK]]);
  await fleet.edits('honest', [[project.tests, ...project.another]]);

  const { status, stderr } = await fleet.run('run');

  expect(status).toBe(3);
  expect(stderr).toMatch(
    /(imports the project from|leads into your checkout).*"setup": \["python3 -m venv \.venv"/,
  );
  expect(fleet.staged('starts')).toBe('');

  // Debian's pytest is only to be had with the system's packages, and those bring the user's site along.
  const setup = name.includes('site')
    ? [
        ...VENV_SETUP,
        'sed -i s/true/false/ .venv/pyvenv.cfg',
        'echo /usr/lib/python3/dist-packages >>"$(echo .venv/lib/python*/site-packages)/calc.pth"',
      ]
    : VENV_SETUP;
  fleet.configure({ ...config, setup, limits: { attempts: 1 } });
  await fleet.run('run');
  expect((await fleet.unit('breaks')).findings[0]).toContain('test_adds');
  expect((await fleet.unit('honest')).state).toBe('built');
});

test.each([
  [
    'PYTHONPATH',
    { 'lib/sum.py': 'print(5)\n' },
    'python3 -c "import sum"',
    (dir) => ({ PYTHONPATH: `/nowhere:${dir}/lib` }),
  ],
  [
    'NODE_PATH',
    { 'lib/sum.js': 'console.log(5);\n' },
    `node -e "require('sum')"`,
    (dir) => ({ NODE_PATH: `${dir}/lib` }),
  ],
  [
    'NODE_OPTIONS',
    { 'lib/sum.js': 'console.log(5);\n' },
    'node -e 0',
    (dir) => ({ NODE_OPTIONS: `--require=${dir}/lib/sum.js` }),
  ],
  ['PATH', { 'lib/sum5': '#!/bin/sh\necho 5\n' }, 'sum5', (dir) => ({ PATH: `${dir}/lib:${TOOLS.PATH}` })],
  [
    'PATH by a link to the checkout',
    { 'lib/sum5': '#!/bin/sh\necho 5\n' },
    'sum5',
    (dir) => {
      symlinkSync(dir, `${dir}-link`);
      return { PATH: `${dir}-link/lib:${TOOLS.PATH}` };
    },
  ],
  [
    'a linked program on PATH',
    { 'lib/sum5': '#!/bin/sh\necho 5\n' },
    'sum5',
    (dir) => {
      const bin = join(dirname(dir), 'bin');
      mkdirSync(bin);
      symlinkSync(`${dir}/lib/sum5`, `${bin}/sum5`);
      return { PATH: `${bin}:${TOOLS.PATH}` };
    },
  ],
])("a check that finds the project through %s finds the commit's", async (_, files, command, envOf) => {
  const [file] = Object.keys(files);
  const repo = makeRepo({ name: 'a repo'.replace(' ', command === 'node -e 0' ? '-' : ' '), files });
  execFileSync('chmod', ['+x', join(repo.dir, file)]);
  repo.git('commit', '-qam', 'Make it a program');
  const fleet = makeFleet({
    repo,
    config: { checks: [`test "$(${command})" = 5`], limits: { attempts: 1 } },
  });
  await fleet.add(
    'breaks',
    `sed -i 's/5\\([)]\\|$\\)/4\\1/' ${file}; git commit -qam Break; "$PANEFLEET" done`,
  );
  await fleet.add('honest', 'build');

  await fleet.run('run', { env: envOf(repo.dir) });

  expect((await fleet.status()).units).toMatchObject([{ state: 'parked' }, { state: 'built' }]);
});

test("an agent that is installed in the user's checkout still starts", async () => {
  const repo = makeRepo();
  repo.write({ 'node_modules/.bin/helper': '#!/bin/sh\necho "$PATH" >"$STAGE/path"; exec sleep 3600\n' });
  execFileSync('chmod', ['+x', join(repo.dir, 'node_modules/.bin/helper')]);
  const env = { PATH: `${repo.dir}/node_modules/.bin:${process.env.PATH}` };
  const fleet = makeFleet({
    repo,
    env,
    config: { agents: { helper: { command: ['helper'] } }, builder: 'helper' },
  });
  await fleet.add('a');

  await fleet.ok('dispatch', 'a');

  const { worktree } = await fleet.unit('a');
  await expect.poll(() => fleet.staged('path').split(':')).toContain(`${worktree}/node_modules/.bin`);
});
