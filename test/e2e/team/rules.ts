import { execFileSync } from 'node:child_process';
import { chmodSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { checkoutAt, scratch } from '../../support/repo.ts';

export const BASE = 'test/integration';
export const CONVENTIONAL = /^(feat|fix|chore)(\(\w+\))?: /;

export const filesIn = ({ repo }, ref) => repo.git('ls-tree', '-r', '--name-only', ref).split('\n');

export async function land(fleet, id, script = undefined) {
  if (script) await fleet.add(id, script).then(() => fleet.ok('dispatch', id));
  await fleet.ok('land', id, '--sha', (await fleet.reaches(id, 'built')).headSha);
}

/** Gives the repository an origin, and returns the function by which a teammate pushes to its main. */
export function teammate({ repo }) {
  const [origin, theirs] = [join(scratch(), 'origin.git'), join(scratch(), 'theirs')];
  repo.git('clone', '--bare', '.', origin);
  repo.git('remote', 'add', 'origin', origin);
  repo.git('fetch', 'origin');
  repo.git('branch', '--set-upstream-to', 'origin/main', 'main');
  repo.git('clone', '-c', 'user.name=Teammate', '-c', 'user.email=teammate@example.com', origin, theirs);
  return (files, message = undefined) => {
    checkoutAt(theirs).git('pull', '--ff-only');
    const sha = checkoutAt(theirs).commit(files, message);
    checkoutAt(theirs).git('push', 'origin', 'main');
    return sha;
  };
}

/** A builder's lines that merge what its prompt names, and resolve a conflict in the file to this text. */
export const resolving = (text, file = 'a.txt') =>
  `git merge $(grep -Eo 'git merge [0-9a-f]+' "$PANEFLEET_PROMPT_FILE" | head -1 | cut -c11-)
  echo '${text}' >${file}; git commit -qam 'chore: merge main'; "$PANEFLEET" done`;

/** A builder's line that commits a file under a message. */
export const committing = (file, message, text = file) =>
  `mkdir -p $(dirname ${file}); echo '${text}' >${file}; git add ${file}; git commit -qm '${message}'\n`;

/** Conventional commits, by a hook laid out as husky does it, and signatures by an SSH key. Returns the key's file. */
export function imposeRules(repo) {
  const hook = `grep -Eq '${CONVENTIONAL.source.replace('\\w', '[a-z]')}' "$1" || { echo 'subject must have a type'; exit 1; }\n`;
  repo.commit({ '.husky/commit-msg': hook }, 'chore: lint messages');
  repo.write({
    '.husky/_/.gitignore': '*\n',
    '.husky/_/commit-msg': '#!/bin/sh\nexec sh .husky/commit-msg "$@"\n',
  });
  chmodSync(join(repo.dir, '.husky/_/commit-msg'), 0o755);

  const key = join(scratch(), 'key');
  execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', key]);
  writeFileSync(`${key}.signers`, `test@example.com ${readFileSync(`${key}.pub`, 'utf8')}`);
  const config = {
    'core.hooksPath': '.husky/_',
    'commit.gpgSign': 'true',
    'gpg.format': 'ssh',
    'user.signingKey': key,
    'gpg.ssh.allowedSignersFile': `${key}.signers`,
  };
  for (const [name, value] of Object.entries(config)) repo.git('config', name, value);
  return key;
}

/** The subjects of the commits in a range that are not the teammate's, oldest first. Each must be signed and conventional. */
export function lawfulSubjects({ repo }, range) {
  const commits = repo
    .git('log', '--reverse', '--topo-order', '--format=%an|%G?|%s', ...range.split(' '))
    .split('\n');
  const ours = commits.map((line) => line.split('|')).filter(([author]) => author !== 'Teammate');
  expect(ours.filter(([, signature, subject]) => signature !== 'G' || !CONVENTIONAL.test(subject))).toEqual(
    [],
  );
  return ours.map(([, , subject]) => subject);
}
