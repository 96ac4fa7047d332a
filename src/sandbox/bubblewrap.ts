import { statSync } from 'node:fs';
import type { PathRule, Policy } from '../core/sandbox/policy.ts';
import { pathsIn } from '../files/if-there.ts';

/** What root keeps: its rights over files and users, which installers count on, and none over mounts. */
const ROOT_KEEPS = 'CHOWN DAC_OVERRIDE FOWNER FSETID SETUID SETGID KILL NET_BIND_SERVICE'.split(' ');
const DEVICES = /^\/dev\/(shm|dri|kfd|kvm|dxg|nvidia.*)$/;

/**
 * The options of bwrap for a policy. It returns when its command does, but what that left running goes on
 * until the sandbox's first process is killed, which ends all of it.
 */
export const bubblewrapOptions = ({ rules, hosts }: Policy): string[] => [
  ...['--ro-bind', '/', '/', '--dev', '/dev', '--unshare-pid', '--proc', '/proc'],
  ...pathsIn('/dev').flatMap((path) => (DEVICES.test(path) ? ['--dev-bind-try', path, path] : [])),
  ...(hosts ? ['--unshare-net'] : []),
  ...(process.getuid?.() === 0
    ? ['--cap-drop', 'ALL', ...ROOT_KEEPS.flatMap((name) => ['--cap-add', `CAP_${name}`])]
    : []),
  ...rules.flatMap(mountFor),
];

/** A path may have gone since the policy was made. */
function mountFor({ path, access, standIn }: PathRule): string[] {
  if (standIn) return ['--bind-try', standIn, path];
  if (access === 'read') return ['--ro-bind-try', path, path];
  if (access === 'write') return [path.startsWith('/dev/') ? '--dev-bind-try' : '--bind-try', path, path];
  const found = statSync(path, { throwIfNoEntry: false });
  if (!found) return [];
  // An empty folder of its own, so that a test can still start a tmux. The device cannot be opened there.
  return found.isDirectory() ? ['--perms', '0700', '--tmpfs', path] : ['--ro-bind', '/dev/null', path];
}
