import { existsSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import { entriesOf } from '../layout.ts';
import { opening, type Wall } from './wall.ts';

const JUDGING = ['reference-transaction', 'pre-push'];

export const USUAL_HOOKS = [
  ...['pre-commit', 'prepare-commit-msg', 'commit-msg', 'post-commit'],
  ...['pre-merge-commit', 'post-merge', 'pre-rebase', 'post-rewrite', 'post-checkout'],
  ...['applypatch-msg', 'pre-applypatch', 'post-applypatch'],
];

/** Each hook costs a shell, so we pass on only those that exist, unless the attempt's own work may add some. */
export function hookNames({ theirHooks, own, root }: Wall, checkout: string): Set<string> {
  const present = [checkout, root]
    .flatMap((top) => entriesOf(resolve(top, theirHooks)))
    .filter((name) => !name.includes('.'));
  const mayGrow = !isAbsolute(theirHooks) || existsSync(own);
  return new Set([...JUDGING, ...present, ...(mayGrow ? USUAL_HOOKS : [])]);
}

/** Every hook is a link to this script. It judges ref updates and pushes, then runs the repository's own hook. */
export const hookScript = (
  wall: Wall,
): string => `${opening(wall, { theirs: wall.theirHooks, root: wall.root })}
name=\${0##*/}

# Whether the git that called us is bringing news of a remote. Few updates get this far.
is_syncing() {
  caller=$(tr '\\0' ' ' 2>/dev/null </proc/$PPID/cmdline || ps -o args= -p $PPID)
  case "$caller " in *" fetch "* | *" pull "* | *" push "*) ;; *) return 1 ;; esac
}

judge_update() {
  case $3 in
    "refs/heads/$branch") case $2 in *[!0]*) return ;; esac; refuse "$branch may not be deleted or renamed. $instead" ;;
    refs/bisect/* | refs/rewritten/* | refs/worktree/*) return ;;
    refs/remotes/* | refs/prefetch/*) [ -n "$syncing" ] || is_syncing && syncing=1 && return ;;
    refs/tags/*) is_syncing && ! "$real" show-ref -q --verify "$3" && return ;;
    */*) ;;
    *) return ;;
  esac
  is_syncing && refuse "$3 may not be changed. Fetch with no destination, and use FETCH_HEAD."
  refuse "$3 may not be made, moved or deleted. $instead"
}

judge_push() {
  [ "$3" = "refs/heads/$branch" ] || refuse "$3 may not be pushed to. $instead"
  case $4 in *[!0]*) published=$4 ;; *) published= ;; esac
  [ -z "$published" ] || "$real" merge-base --is-ancestor "$4" "$2" 2>/dev/null ||
    refuse "This push would destroy commits on the remote. Fetch and merge them, then push without force."
  [ -n "$PANEFLEET" ] || refuse "Without PANEFLEET in the environment, this push cannot be checked. Go on without pushing."
  "$PANEFLEET" pushing "$2" $published </dev/null || exit
}

syncing= input= judge=
case $name.$1 in reference-transaction.prepared) judge=judge_update ;; pre-push.*) judge=judge_push ;; esac
if [ -n "$judge" ]; then
  while read -r first second third fourth; do
    $judge "$first" "$second" "$third" "$fourth"
    input="$input$first $second $third\${fourth:+ $fourth}
"
  done
fi

# Installers such as husky's choose the folder from behind the wall.
[ ! -s "$own" ] || theirs=$("$real" config --file "$own" --type=path --default "$theirs" core.hooksPath)
# Husky's folder is ignored, so a checkout has it only after an install.
case $theirs in /*) ;; *) [ -d "$theirs" ] || theirs=$root/$theirs ;; esac
[ -x "$theirs/$name" ] && [ "$name" != "$PANEFLEET_SKIPS_HOOK" ] || exit 0
[ -n "$judge" ] || exec "$theirs/$name" "$@"
printf %s "$input" | "$theirs/$name" "$@"
`;
