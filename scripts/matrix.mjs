import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

// Runs the suite on the oldest Node and tmux that panefleet supports, and on the newest, from conda-forge.
// Between them lies `npm test` itself, with the tmux on PATH: 3.3a on Debian 12.
// Usage: npm run matrix -- [ARGUMENTS FOR VITEST]

const PAIRS = [
  ['nodejs=20', 'tmux==3.2a'],
  ['nodejs=24', 'tmux'],
];

const root = dirname(import.meta.dirname);

if (spawnSync('micromamba', ['--version']).error) {
  console.error(
    'micromamba is not on PATH, and it is what installs each tmux and Node.\nInstall it, then try again.',
  );
  process.exit(1);
}

const scratch = mkdtempSync(join(tmpdir(), 'panefleet-matrix-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));
process.on('SIGINT', () => process.exit(130));

const results = PAIRS.map((pair) => {
  const [node, tmux] = pair.map(install);
  return runSuite(projectFor(node), withPrograms(node, tmux));
});
console.table(results);
if (!results.every(({ passed }) => passed)) process.exitCode = 1;

function install(spec) {
  const prefix = join(scratch, spec.replace(/\W+/g, '-'));
  must('micromamba', [
    'create',
    '--yes',
    '--quiet',
    '--prefix',
    prefix,
    '--override-channels',
    '-c',
    'conda-forge',
    spec,
  ]);
  return prefix;
}

/** A copy of the project as it is now, with node-pty compiled by and for this Node. */
function projectFor(node) {
  const project = `${node}-project`;
  const filter = (path) => path !== join(root, 'node_modules');
  cpSync(root, project, { recursive: true, verbatimSymlinks: true, filter });
  // With the headers that came with it, nothing more is downloaded.
  const env = { ...withPrograms(node), npm_config_nodedir: node };
  must('npm', ['ci', '--include=dev', '--no-audit', '--no-fund'], { cwd: project, env });
  must('node', ['-e', 'require("node-pty")'], { cwd: project, env });
  return project;
}

function runSuite(cwd, env) {
  const version = (program, flag) => spawnSync(program, [flag], { env, encoding: 'utf8' }).stdout.trim();
  const versions = { node: version('node', '-v'), tmux: version('tmux', '-V') };
  console.log(`\nNode ${versions.node}, ${versions.tmux}`);
  const { status } = spawnSync('npm', ['test', '--', ...process.argv.slice(2)], {
    cwd,
    env,
    stdio: 'inherit',
  });
  return { ...versions, passed: status === 0 };
}

function withPrograms(...prefixes) {
  return {
    ...process.env,
    PATH: [...prefixes.map((prefix) => join(prefix, 'bin')), process.env.PATH].join(':'),
  };
}

function must(program, args, options) {
  if (spawnSync(program, args, { stdio: 'inherit', ...options }).status === 0) return;
  console.error(`${program} ${args.join(' ')} failed, as shown above.`);
  process.exit(1);
}
