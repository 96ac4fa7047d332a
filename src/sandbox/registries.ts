import { execFile } from 'node:child_process';
import { statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { hostsIn } from '../core/sandbox/hosts.ts';
import type { Env } from '../core/words.ts';
import { findProgram } from '../files/find-program.ts';
import { pathsIn, textOf } from '../files/if-there.ts';
import { userFolders } from './home.ts';
import { hidingRules } from './policy.ts';
import { sandboxProgram, wrap } from './wrap.ts';

/** Only pip's own code knows all its settings, and the second host from which its default index serves files. */
const ASK_PIP = `
from pip._internal.commands import create_command
from pip._internal.models.index import PyPI
given = create_command('download').parse_args([])[0]
indexes = [given.index_url, *given.extra_index_urls]
print(*indexes, *given.find_links)
if any(url.rstrip('/') == PyPI.simple_url for url in indexes): print('https://' + PyPI.file_storage_domain)`;

const matches = (pattern: RegExp) => (text: string) => hostsIn(text.match(pattern)?.join('\n') ?? '');
const npmRegistries = matches(/^\s*"(@.+:)?registry":.*/gm);

/** What to ask each tool, and how to find the hosts in its answer. */
const QUESTIONS: [argv: string[], read: (answer: string, env: Env, root: string) => string[]][] = [
  [['npm', 'config', 'list', '--json'], npmRegistries],
  [['pnpm', 'config', 'list', '--json'], npmRegistries],
  [['yarn', 'config', 'get', 'registry'], matches(/^http.*/gm)],
  [['yarn', 'config', 'get', 'npmRegistryServer'], matches(/^http.*/gm)],
  [['python3', '-I', '-c', ASK_PIP], hostsIn],
  [['uv', 'pip', 'install', '--help'], matches(/by default:\s+<\S+>/g)],
  [['go', 'env', 'GOPROXY', 'GOSUMDB'], (answer) => hostsIn(answer.replace(/\n(?=[\w-]+\.)/, '\nhttps://'))],
  [['cargo', 'search', '--help'], cargoHosts],
];

/** For the tools that tell no more than their default: the lines of a project's files that name a registry. */
const NAMED_IN = {
  // npm leaves out a registry whose address holds a login.
  '.npmrc': /^\s*(@.+:)?registry\s*=.*/gm,
  'uv.lock': /\b(url|registry) = "http[^"]*/g,
  'uv.toml': /^(\S*index-)?url *=.*/gm,
  'pyproject.toml': /^(\S*index-)?url *=.*/gm,
  'requirements.txt': /^(-i|--(extra-)?index-url)\b.*/gm,
  'bunfig.toml': /^\s*(registry|"?@[^=]+) *=.*/gm,
  '.yarnrc.yml': /^\s*npmRegistryServer:.*/gm,
  'Gemfile.lock': /^GEM\n\s*remote:.*/gm,
};
const SETTINGS = /^(PATH|HOME|XDG_CONFIG_HOME|(npm_config|YARN|PIP|UV|CARGO)_.*|GO[A-Z]+)$/i;
const PATIENCE_MS = 15_000;

const answers = new Map<string, Promise<string[]>>();
/** A busy machine may make a tool late, so it is asked again. One that is late twice would hold up every start. */
const wasLate = new Set<string>();

/** The hosts that the installed package tools are set to use in `root`. They are asked again once a setting changes. */
export function registryHosts(root: string, env: Env): Promise<string[]> {
  const { home, config, npmrc } = userFolders(env);
  const files = [
    ...[...Object.keys(NAMED_IN), '.yarnrc'].map((name) => join(root, name)),
    ...['.yarnrc', '.yarnrc.yml', '.pip/pip.conf'].map((name) => join(home, name)),
    ...['pip/pip.conf', 'uv/uv.toml', 'go/env', 'pnpm/rc'].map((name) => join(config, name)),
    ...[npmrc, ...cargoConfigs(env, root)],
  ];
  const settings = Object.entries(env).filter(([name]) => SETTINGS.test(name));
  const key = JSON.stringify([root, settings.sort(), files.map(changedAt)]);
  const onLate = (): unknown => wasLate.has(key) || answers.delete(key);
  const hosts =
    answers.get(key) ?? askAll(root, env, onLate).finally(() => answers.has(key) || wasLate.add(key));
  answers.set(key, hosts);
  return hosts;
}

async function askAll(root: string, env: Env, onLate: () => unknown): Promise<string[]> {
  const installed = QUESTIONS.filter(([[tool = '']]) => findProgram(tool, env.PATH));
  const told = await Promise.all(
    installed.map(async ([argv, read]) => read(await ask(argv, root, env, onLate), env, root)),
  );
  const named = [
    ...Object.entries(NAMED_IN).flatMap(([name, pattern]) => matches(pattern)(textOf(join(root, name)))),
    ...matches(NAMED_IN['.npmrc'])(textOf(userFolders(env).npmrc)),
    ...matches(NAMED_IN['uv.toml'])(textOf(join(userFolders(env).config, 'uv/uv.toml'))),
    ...matches(/^(UV_\w*INDEX(_URL)?|CARGO_REGISTRIES_\w+_INDEX),.*/gm)(Object.entries(env).join('\n')),
  ];
  return [...new Set([...told.flat(), ...named])].sort();
}

/** A tool may run the repository's code, log or update itself, so it can write and reach nothing. */
function ask(argv: string[], cwd: string, env: Env, onLate: () => unknown): Promise<string> {
  const [program = '', ...args] = wrap(
    { rules: hidingRules(cwd, env), hosts: [] },
    argv,
    sandboxProgram(env) ?? 'bwrap',
  );
  const options = { cwd, env: { ...env, GOTOOLCHAIN: 'local' }, timeout: PATIENCE_MS };
  return new Promise((resolve) =>
    execFile(program, args, options, (error, answer) => {
      if (error?.killed) onLate();
      resolve(answer);
    }).stdin?.end(),
  );
}

/** Cargo prints no settings, so its files are read. An index names the host of its downloads, and Cargo keeps that. */
function cargoHosts(help: string, env: Env, root: string): string[] {
  const config = cargoConfigs(env, root).map(textOf).join('\n');
  const own = matches(/^\s*(registry|index) *=.*/gm)(config);
  const downloads = pathsIn(join(userFolders(env).cargo, 'registry/index'))
    .filter((index) => own.some((host) => basename(index).startsWith(`${host.split(':')[0]}-`)))
    .flatMap((index) => matches(/"dl"\s*:\s*"[^"]*/g)(textOf(join(index, 'config.json'))));
  const usual = !/^\s*replace-with\b/m.test(config) && /default registry is ([\w.]+\w)/i.exec(help)?.[1];
  return [...own, ...downloads, ...(usual ? [usual, `*.${usual}`] : [])];
}

const cargoConfigs = (env: Env, root: string): string[] =>
  [userFolders(env).cargo, join(root, '.cargo')].flatMap((dir) => [
    join(dir, 'config.toml'),
    join(dir, 'config'),
  ]);

function changedAt(file: string): number | undefined {
  try {
    return statSync(file, { throwIfNoEntry: false })?.mtimeMs;
  } catch {
    return undefined;
  }
}
