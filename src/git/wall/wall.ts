import { join } from 'node:path';
import { shellQuote } from '../../core/text.ts';
import type { Env } from '../../core/words.ts';

export type Wall = ReturnType<typeof wallFolder> & {
  root: string;
  commonDir: string;
  gitDir: string;
  branch: string | null;
  /** Git's own exec path. */
  programs: string;
  /** Where the repository keeps its hooks. It may be relative to the checkout. */
  theirHooks: string;
  /** How the environment includes `direct`: the number of that entry, and its text in GIT_CONFIG_PARAMETERS. */
  entry: number;
  quotedEntry: string;
  /** The environment outside the wall. */
  env: Env;
};

export function wallFolder(gitDir: string) {
  const at = (name: string): string => join(gitDir, 'panefleet-wall', name);
  return {
    bin: at('bin'),
    login: at('login.sh'),
    hook: at('hook.sh'),
    hooks: at('hooks'),
    /** Config for every git behind the wall, and for one that was started round the shim. */
    shared: at('shared.config'),
    direct: at('direct.config'),
    /** What each of those two adds inside this repository. */
    sharedHere: at('shared-here.config'),
    directHere: at('direct-here.config'),
    /** These two stand in for the repository's config and stash, and last from one attempt to the next. */
    own: at('own.config'),
    stash: at('stash'),
  };
}

/** How each of the wall's scripts begins. Git's folder has the real git, where PATH may have a wrapper that would call ours. */
export const opening = (wall: Wall, more: Record<string, string>): string => `#!/bin/sh
${Object.entries({ programs: wall.programs, own: wall.own, branch: wall.branch ?? '', ...more })
  .map(([name, value]) => `${name}=${shellQuote(value)}`)
  .join('\n')}
real=$programs/git
[ -x "$real" ] || real=$(PATH=${shellQuote(wall.env.PATH ?? '/usr/bin:/bin')}; command -v git)
refuse() { printf 'panefleet: %s\\n' "$*" >&2; exit 1; }
instead=${shellQuote(instead(wall))}`;

const instead = ({ branch }: Wall): string =>
  branch
    ? `Only ${branch} is yours. Commit there and report with "$PANEFLEET"; the work is merged after review.`
    : 'No branch is yours here. To experiment, stay on a detached HEAD, or clone into a folder from mktemp -d.';
