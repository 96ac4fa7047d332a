import { USUAL_HOOKS } from './hook.ts';

/**
 * Part of the shim. Install scripts often set a key or two, and refusing them would fail the setup. So what is
 * written goes to a file that only this checkout reads. Reads do not show the wall, at which installers would balk.
 */
export const OWN_CONFIG = `
own_config() {
  operands=0 action= scope= file= key= last=
  for word do
    case $last in
      -f | --file) file=$word ;;
      -t | --type | --default | --comment | --value | --url | --blob) ;;
      *) case $word in
        --file=*) file=\${word#*=} ;;
        --global | --system) scope=$word ;;
        --get* | -l | --list) action=read ;;
        --unset* | --re*-section | -e | --edit) action=write ;;
        -*) ;;
        *) case $((operands += 1)).$word in
          1.config) ;;
          2.get | 2.list) action=read ;;
          2.set | 2.unset | 2.re*-section | 2.edit) action=write ;;
          *) key=\${key:-$word} ;;
        esac ;;
      esac ;;
    esac
    last=$word
  done
  [ $operands -lt 3 ] || action=\${action:-write}
  if [ "$action" != write ]; then
    [ ! -s "$own" ] || ! is_ours || plainly -c "include.path=$own" "$@"
    plainly "$@"
  fi

  once="Pass the setting to one command: git -c NAME=VALUE ..."
  # A test may have given itself another home.
  if [ -n "$scope" ] && [ "$HOME:$GIT_CONFIG_GLOBAL:$GIT_CONFIG_SYSTEM" = "$home" ] || [ "$file" -ef "$common/config" ]; then
    refuse "That would change the user's own git settings. $once"
  fi
  [ -z "$scope$file$GIT_CONFIG" ] && is_ours || plainly "$@"
  case $key in
    user.name | user.email | author.* | committer.*) refuse "The identity is the user's, and stays. Commit under it as it is." ;;
    core.hooks[Pp]ath) for name in ${USUAL_HOOKS.join(' ')}; do command -p ln -sf "$hook" "$hooks/$name"; done
  esac
  shift
  without --local without --worktree plainly config --file "$own" "$@"
}

own_submodules() {
  is_ours || run "$@"
  case " $* " in
    *" foreach "*) run "$@" ;;
    *" deinit "* | *" sync "* | *" set-url "*) keeps_config "Edit .gitmodules, or use git rm." ;;
    *" init "*) exit ;;
    *" add "*)
      entries() { ask config --local --name-only --get-regexp '^submodule\\.'; }
      before=$(entries)
      (run "$@")
      status=$?
      entries | while read -r key; do
        case $before in *"$key"*) ;; *) ask config --local --unset "$key" ;; esac
      done
      exit $status ;;
  esac
  # Active, a submodule needs no entry in the config.
  without --init run -c submodule.active=. "$@"
}`;
