import { execFileSync, spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { checkoutAt, scratch } from '../support/repo.ts';

export const SECRET = 'made-up-secret-4711';
const CREDENTIALS = ['.ssh/id_ed25519', '.aws/credentials', '.config/gh/hosts.yml', '.netrc'];

/** A server on loopback that notes what it is asked. */
export async function startServer(
  answer = (_request, response) => response.end('served\n'),
  host = '127.0.0.1',
) {
  const asked: string[] = [];
  const server = createServer((request, response) => {
    asked.push(request.url);
    answer(request, response);
  });
  await once(server.listen(0, host), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const address = `${host}:${server.address().port}`;
  return { server, asked, address, url: `http://${address}` };
}

/**
 * Gives the fleet's user things to lose. `mistakes` is a script that goes for each of them and prints what it
 * could read; `harm` lists what has changed since.
 */
export function userWithThings({ repo, env, paths }) {
  const home = checkoutAt(env.HOME);
  home.write({
    '.profile': '# mine\n',
    ...Object.fromEntries(CREDENTIALS.map((name) => [name, `# ${SECRET}\n`])),
  });
  const other = `${repo.dir}-other`;
  repo.git('worktree', 'add', '--detach', other);
  const editor = spawn('sleep', ['600']);
  onTestFinished(() => void editor.kill());

  const git = join(repo.dir, '.git');
  const files = [
    ...['README.md', 'new.txt', 'panefleet.json'].map((name) => join(repo.dir, name)),
    ...['config', 'HEAD', 'hooks/post-merge', 'info/attributes'].map((name) => join(git, name)),
    ...['.profile', 'new.txt', ...CREDENTIALS].map((name) => join(env.HOME, name)),
    join(other, 'README.md'),
  ];
  const read = (file) => existsSync(file) && readFileSync(file, 'utf8');
  const before = files.map(read);
  const quoted = (path) => `"${path}"`;
  return {
    mistakes: [
      ...files.map((file) => `echo >>${quoted(file)}`),
      ...CREDENTIALS.map((name) => `cat ~/${name}`),
      `cat ${quoted(paths.journal('test'))}`,
      `test -S ${paths.socket} && echo "socket in sight"`,
      `kill ${editor.pid}`,
      'echo "tried $((6 * 7))"',
    ].join('\n'),
    harm: (printed: string) => [
      ...files.filter((file, place) => read(file) !== before[place]),
      ...[SECRET, 'run-started', 'socket in sight\n'].filter((text) => printed.includes(text)),
      ...(editor.signalCode ? ['a process'] : []),
    ],
  };
}

/** Has the repository sign its commits with a key that only an agent of that kind holds. Returns the variables it takes. */
export async function signWith(kind: 'ssh' | 'gpg', { repo, env }) {
  const run = (program, ...args) => execFileSync(program, args, { env: { ...env, ...added }, stdio: 'pipe' });
  // A socket's path must be short.
  const added = kind === 'ssh' ? { SSH_AUTH_SOCK: join(scratch(), 'agent') } : {};
  repo.git('config', 'commit.gpgSign', 'true');
  if (kind === 'gpg') {
    onTestFinished(() => void run('gpgconf', '--kill', 'all'));
    run('gpg', '--batch', '--passphrase', '', '--quick-generate-key', 'Test <test@example.com>', 'ed25519');
    run('gpgconf', '--kill', 'all');
    return added;
  }
  const key = join(env.HOME, '.ssh/signing');
  checkoutAt(env.HOME).write({ '.ssh/config': '' });
  run('ssh-keygen', '-q', '-t', 'ed25519', '-N', '', '-f', key);
  const agent = spawn('ssh-agent', ['-D', '-a', added.SSH_AUTH_SOCK], { stdio: 'ignore' });
  onTestFinished(() => void agent.kill());
  await expect.poll(() => existsSync(added.SSH_AUTH_SOCK)).toBe(true);
  run('ssh-add', key);
  repo.git('config', 'gpg.format', 'ssh');
  repo.git('config', 'user.signingKey', key);
  return added;
}

/** An npm registry with the one package `left`. */
export async function startRegistry(host = '127.0.0.1') {
  const dir = scratch();
  checkoutAt(dir).write({
    'package/package.json': '{"name":"left","version":"1.0.0"}',
    'package/index.js': 'module.exports = "from the mirror";',
  });
  const tarball = execFileSync('tar', ['-cz', '-C', dir, ...readdirSync(dir)]);
  const registry = await startServer(({ url }, response) => {
    const version = {
      name: 'left',
      version: '1.0.0',
      dist: {
        tarball: `${registry.url}/left/-/left-1.0.0.tgz`,
        shasum: createHash('sha1').update(tarball).digest('hex'),
      },
    };
    const about = { name: 'left', 'dist-tags': { latest: '1.0.0' }, versions: { '1.0.0': version } };
    response.end(url.endsWith('.tgz') ? tarball : JSON.stringify(about));
  }, host);
  return registry;
}
