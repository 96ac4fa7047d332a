import { isWithin } from '../paths.ts';
import type { Refusal } from '../reports.ts';
import { accessTo, type PathRule, pathsWith, ruleFor } from './policy.ts';
import type { Adjustments } from './settings.ts';

/** Seatbelt refuses with the second. */
const NOT_WRITTEN = /read-only file ?system|\bEROFS\b|operation not permitted|\bEPERM\b/i;
const NOT_READ =
  /permission denied|no such file|not permitted|not a plain file|\bE(ACCES|NOENT|PERM)\b|(cannot|can't|could not|unable to|failed to) (open|read|load|access|find)/i;
/** Cargo and others name the path some lines before the cause. */
const LINES_BACK = 6;
/** What programs say for want of a credential whose file they do not name, and the paths that may hold it. */
const NO_LOGIN = [
  [/Permission denied \(publickey/, /\/\.ssh\/id_/],
  [/could not read (Username|Password)|gh auth login/, /\/(gh|\.git-credentials|\.netrc)$/],
  [/Unable to locate credentials|Could not load credentials/, /\/\.aws$/],
  [/no token found for/, /\/credentials(\.toml)?$/],
  [/\bE401\b|\bENEEDAUTH\b/, /\/\.npmrc$/],
  [/401 (Client Error|Unauthorized)/, /\/\.netrc$/],
] as const;

/** Why there can be no sandbox, and the command that mends it. */
export type Lack = { why: string; mend: string };

export const lackText = ({ why, mend }: Lack): string =>
  `No sandbox can be had: ${why}. So agents ask before commands, and checks run unconfined.\nTo mend it: ${mend}`;

const lineToAdd = (key: keyof Adjustments, value: string): string =>
  `"sandbox": {"${key}": [${JSON.stringify(value)}]}`;

/** What was refused, and the line of panefleet.json that allows it. */
const WORDING: Record<Refusal['what'], { cause: string; line(name: string): string }> = {
  host: { cause: 'The sandbox refused a connection', line: (name) => lineToAdd('hosts', name) },
  write: { cause: 'The sandbox refused a write', line: (name) => lineToAdd('write', name) },
  read: { cause: 'The sandbox hides a path that this needs', line: (name) => lineToAdd('read', name) },
  command: {
    cause: 'That needs permission, and nobody is here to give it',
    line: (name) => `"allow": [${JSON.stringify(name)}]`,
  },
};

const advice = ({ what, name }: Refusal): string =>
  `${WORDING[what].cause}. To allow it, add to panefleet.json: ${WORDING[what].line(name)}`;

const WORK_ON = 'Work on without it. If the work cannot be done without it, park as needs-human';

/** For the agent that was refused. */
export const refusalText = ({ what, name }: Refusal): string =>
  `${WORDING[what].cause}. A person is told, and can allow ${WORDING[what].line(name)}. ${WORK_ON}.`;

const shortened = (path: string, home: string): string =>
  isWithin(path, home) ? `~${path.slice(home.length)}` : path;
const folderOf = (file: string): string => file.replace(/(?<=.)\/[^/]*$/, '');

/** What the rules lack for that use of a path, if anything. */
export function pathRefusal(
  use: 'read' | 'search' | 'write',
  path: string,
  rules: PathRule[],
  home: string,
): Refusal | null {
  const rule = ruleFor(rules, path);
  if (use !== 'write')
    return rule?.access === 'hide' ? { what: 'read', name: shortened(rule.path, home) } : null;
  return rule?.access === 'write' ? null : { what: 'write', name: shortened(toOpen(path, rules), home) };
}

/** A file is mostly replaced, not written in place, and that takes its folder. But a rule for the file outranks that. */
const toOpen = (file: string, rules: PathRule[]): string =>
  ruleFor(rules, file)?.path === file ? file : folderOf(file);

/** Why the sandbox made a command fail, if what the command printed shows that it did. */
export function explainFailure(output: string, rules: PathRule[], home: string): string | null {
  const refusal = pathRefusalIn(output, rules, home);
  if (refusal) return advice(refusal);
  if (/^sudo: .*(no new privileges|owned by uid)/m.test(output))
    return 'sudo does not work in the sandbox. To do without it, add to panefleet.json: "sandbox": false';
  return /read-only file ?system/i.test(output) ? advice({ what: 'write', name: 'FOLDER' }) : null;
}

/** The path that the sandbox kept from a command, if what the command printed names one. */
export function pathRefusalIn(output: string, rules: PathRule[], home: string): Refusal | null {
  const short = (path: string) => shortened(path, home);
  const lines = output.split('\n');
  const isOpen = (path: string) => accessTo(rules, path) === 'write';

  for (const [place, line] of [...lines.entries()].reverse()) {
    const hidden = pathsWith(rules, 'hide').find((path) => line.includes(path) || line.includes(short(path)));
    const named = lastPathIn(line);
    if (hidden && NOT_READ.test(line) && !(named && isOpen(named)))
      return { what: 'read', name: short(hidden) };
    if (!NOT_WRITTEN.test(line)) continue;
    const naming = lines.slice(Math.max(0, place - LINES_BACK), place + 1).findLast(lastPathIn) ?? '';
    const path = lastPathIn(naming);
    if (!path || isOpen(path)) continue;
    const folder = /mkdir|director(y|ies)\b/i.test(naming) ? path : toOpen(path, rules);
    return { what: 'write', name: short(folder) };
  }
  const login = pathsWith(rules, 'hide').find((path) =>
    NO_LOGIN.some(([said, kept]) => kept.test(path) && said.test(output)),
  );
  return login ? { what: 'read', name: short(login) } : null;
}

/** In quotes, or bare up to a colon. A bare one at the start of a longer line is the program's own name. */
function lastPathIn(line: string): string | undefined {
  const quoted = /(?<=^|[\s(=])['"`‘](\/.*?)['"`’](?=[\s:,.)]|$)/g;
  const bare = /(?<=\s)(\/[^:]*?)(?=:| \(|$)/g;
  return ([...line.matchAll(quoted)].at(-1) ?? [...line.matchAll(bare)].at(-1))?.[1];
}

/** For an agent's prompt: each CLI words a refusal in its own way, and none knows our config. */
export const sandboxNote = (hosts: string[]): string => `## Your sandbox

Your commands run in a sandbox. They can write your checkout, the temp folder and package caches, and commit. The user's credentials are hidden. They can reach ${hosts.length > 0 ? `only these hosts: ${hosts.join(', ')}` : 'no host'}. Servers of this machine, such as a database, count as hosts.

If a path is read-only or hidden, or a connection is refused, that is the sandbox. Do not try to get round it, or to change panefleet.json. Each refusal is listed for a person, who can allow it. ${WORK_ON}, and say what you need. This conversation goes on once that is allowed.
`;
