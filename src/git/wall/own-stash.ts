/**
 * Part of the shim. All checkouts share refs/stash, and refusing it would break hooks such as lint-staged. So the
 * command runs in a small repository of the wall's, which borrows the checkout's files, index and objects.
 */
export const OWN_STASH = `
own_stash() {
  # A merge runs \`create\`, which keeps nothing.
  [ "$2" != create ] && is_ours || run "$@"
  [ "$(ask rev-parse --absolute-git-dir)" -ef "$gitdir" ] ||
    refuse "That checkout is not yours. Run git stash in your own."
  [ "$2" != branch ] || refuse "No branch may be made. Use git stash pop."
  top=$(ask rev-parse --show-toplevel) && head=$(ask rev-parse HEAD) || exit
  if ref=$(ask symbolic-ref -q HEAD); then
    command -p mkdir -p "$stash/\${ref%/*}" && echo "$head" >"$stash/$ref" && head="ref: $ref"
  fi
  echo "$head" >"$stash/HEAD" || exit
  export GIT_INDEX_FILE="\${GIT_INDEX_FILE:-$gitdir/index}" GIT_OBJECT_DIRECTORY="$common/objects"
  keep "--git-dir=$stash"; keep "--work-tree=$top"
  run "$@"
}`;
