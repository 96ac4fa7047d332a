import { shellQuote } from '../../core/text.ts';
import { OWN_CONFIG } from './own-config.ts';
import { OWN_STASH } from './own-stash.ts';
import { opening, type Wall } from './wall.ts';

/** The `git` that comes first on PATH. It deals with what no hook sees, and passes all else on as it came. */
export function shimScript(wall: Wall): string {
  const {
    commonDir: common,
    gitDir: gitdir,
    shared,
    direct,
    stash,
    quotedEntry: entry,
    entry: n,
    env,
  } = wall;
  const home = [env.HOME, env.GIT_CONFIG_GLOBAL, env.GIT_CONFIG_SYSTEM].join(':');
  return `${opening(wall, { common, gitdir, shared, direct, stash, entry, home, bin: wall.bin, hook: wall.hook, hooks: wall.hooks })}

# What stops a git that goes round this script is lifted, and \`run\` puts back the rest.
[ "$GIT_CONFIG_VALUE_${n}" != "$direct" ] || GIT_CONFIG_VALUE_${n}=/dev/null
case $GIT_CONFIG_PARAMETERS in *"$entry"*)
  GIT_CONFIG_PARAMETERS="\${GIT_CONFIG_PARAMETERS%%"$entry"*}'include.path'='/dev/null'\${GIT_CONFIG_PARAMETERS#*"$entry"}"
esac
# An agent's CLI may have dropped this, and aliases and hooks would then find the real git.
export GIT_EXEC_PATH="$bin:$programs"

# Git's own options are set aside, so that ours can follow and outrank them.
options= kept=0
keep() { eval "option$((kept += 1))=\\$1"; options="$options \\"\\$option$kept\\""; }
while :; do
  case $1 in
    -C | -c | --git-dir | --work-tree | --namespace | --config-env | --super-prefix | --attr-source)
      [ $# -gt 1 ] || break; keep "$1"; keep "$2"; shift 2 ;;
    --exec-path) break ;;
    -*) keep "$1"; shift ;;
    *) break ;;
  esac
done
ask() { eval "\\"\\$real\\" $options \\"\\$@\\""; }
plainly() { eval "exec \\"\\$real\\" $options \\"\\$@\\""; }
run() { plainly -c "include.path=$shared" "$@"; }
is_ours() { [ "$(ask rev-parse --path-format=absolute --git-common-dir 2>/dev/null)" -ef "$common" ]; }
keeps_config() { ! is_ours || refuse "That would change the config of the user's repository. $1"; }
keeps_refs() { ! is_ours || refuse "That would change refs that are the user's. $instead"; }

# Runs a command without the words that a pattern matches.
without() {
  pattern=$1; shift
  for word do shift; case $word in $pattern) ;; *) set -- "$@" "$word" ;; esac; done
  "$@"
}
${OWN_STASH}
${OWN_CONFIG}

[ $# -gt 0 ] || plainly
case $1 in
  stash) own_stash "$@" ;;
  config) own_config "$@" ;;
  submodule) own_submodules "$@" ;;
  # Installers of hooks ask this where to write.
  rev-parse) case $* in *--git-path*) plainly "$@" ;; esac ;;
  # These take the exec path for one folder.
  --exec-path | subtree | svn | send-email) export GIT_EXEC_PATH="$programs" ;;
  push)
    is_ours || run "$@"
    for word do
      shift
      case $word in
        --no-verify) export PANEFLEET_SKIPS_HOOK=pre-push ;;
        -u | --set-upstream) ;;
        -[!-o]*u* | -u?*) set -- "$@" "\${word%%u*}\${word#*u}" ;;
        *) set -- "$@" "$word" ;;
      esac
    done ;;
  fetch | pull) case $* in *--set-upstream*) ! is_ours || without --set-upstream run "$@" ;; esac ;;
  send-pack | http-push) ! is_ours || refuse "That push cannot be checked. Use git push." ;;
  branch)
    for word do
      case $word in
        -u* | --set-upstream* | --unset-upstream | --edit-description) keeps_config "Name the remote and the branch in each command." ;;
        --move | --copy | -[mMcC]* | -[fq][mMcC]*) keeps_refs ;;
      esac
    done ;;
  remote)
    case $2 in add | rename | rm | remove | set-*) keeps_config "To read another remote: git fetch URL BRANCH" ;; esac ;;
  symbolic-ref) case " $* " in *" HEAD "*) ;; *" refs/"*" refs/"* | *" -d "* | *" --delete "*) keeps_refs ;; esac ;;
  sparse-checkout) [ "$2" = list ] || keeps_config "Work in the whole checkout." ;;
  checkout | restore | switch | show | diff | log | cherry-pick | merge | reset)
    for word do
      case \${word#--source=} in
        --) break ;;
        stash | stash[:^~@]*) ! is_ours || ! ask show-ref -q --verify refs/stash || refuse "stash is the user's. Your own stash is seen only by git stash, as in: git stash show -p" ;;
      esac
    done ;;
  reflog) case $2 in expire | delete | drop) keeps_refs ;; esac ;;
  gc | maintenance | prune | repack | pack-refs)
    if is_ours; then
      case $* in *--auto*) exit ;; esac
      refuse "The user's own git looks after this repository. Go on without git $1."
    fi ;;
esac
for word do
  case $word in stash@\\{* | refs/stash*)
    ! is_ours || refuse "$word is the user's. Your own stash is seen only by git stash, as in: git stash show -p"
  esac
done
run "$@"
`;
}

/** Bash reads this after a login's profile, which may have set PATH anew. */
export const loginScript = ({ bin, env }: Wall): string =>
  `${env.BASH_ENV ? `. ${shellQuote(env.BASH_ENV)}\n` : ''}! shopt -q login_shell || PATH=${shellQuote(bin)}:$PATH\n`;
