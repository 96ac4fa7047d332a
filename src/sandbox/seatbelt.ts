import type { Access, Policy } from '../core/sandbox/policy.ts';

const RULES: Record<Access, (where: string) => string[]> = {
  write: (where) => [`(allow file-read* file-write* ${where})`, socket('allow', where)],
  read: (where) => [`(allow file-read* ${where})`, `(deny file-write* ${where})`, socket('allow', where)],
  hide: (where) => [`(deny file-read* file-write* ${where})`, socket('deny', where)],
};

const socket = (verdict: string, where: string): string =>
  `(${verdict} network-outbound (remote unix-socket ${where}))`;

/** The options of macOS's sandbox-exec for a policy. The last rule that matches decides. */
export function seatbeltOptions({ rules, hosts }: Policy): string[] {
  const profile = [
    '(version 1)',
    '(allow default)',
    '(deny file-write*)',
    '(allow file-write* (regex #"^/dev/(null|zero|tty.*|ptmx|dtracehelper|fd/.*)$"))',
    '(deny signal)',
    '(allow signal (target same-sandbox))',
    // Each of these has another process run a command outside.
    '(deny appleevent-send lsopen job-creation)',
    // There is one loopback for the whole machine, and the proxy and a test's own servers are on it.
    ...(hosts
      ? ['(deny network-outbound (remote ip "*:*"))', '(allow network-outbound (remote ip "localhost:*"))']
      : []),
    // As parameters, paths need no quoting.
    ...rules.flatMap(({ access }, place) => RULES[access](`(subpath (param "P${place}"))`)),
    // The way to an open folder may lead through a hidden one.
    '(allow file-read-metadata)',
  ];
  return ['-p', profile.join('\n'), ...rules.flatMap(({ path }, place) => ['-D', `P${place}=${path}`])];
}
