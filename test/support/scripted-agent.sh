# A stand-in for an agent: it runs the script that the test left for it in $STAGE.

# commit FILE [TEXT]
commit() {
  mkdir -p "$(dirname "$1")" && echo "${2:-$PANEFLEET_UNIT $PANEFLEET_ATTEMPT}" >"$1" &&
    git add -- "$1" && git commit -qm "Write $1"
}
# build [OPTIONS OF DONE]: the whole of a good builder's work.
build() { commit "$PANEFLEET_UNIT.txt" && "$PANEFLEET" done "$@"; }
mark() { : >"$STAGE/$1"; }
gate() { until [ -e "$STAGE/$1" ]; do sleep 0.05; done; }
stay() { while :; do sleep 3600; done; }

key="$PANEFLEET_UNIT.$PANEFLEET_ROLE.$PANEFLEET_ATTEMPT"
cp "$PANEFLEET_PROMPT_FILE" "$STAGE/$key.prompt"
echo "$key" >>"$STAGE/starts"

# Each worker counts the live ones of its role, so that the cap is checked from outside the product.
echo $$ >>"$STAGE/pids.$PANEFLEET_ROLE"
ps -o stat= -p "$(paste -sd, "$STAGE/pids.$PANEFLEET_ROLE")" | grep -cv Z >>"$STAGE/peaks.$PANEFLEET_ROLE"

for name in "$key" "$PANEFLEET_UNIT.$1" "$PANEFLEET_UNIT.$PANEFLEET_ROLE" "$PANEFLEET_ROLE"; do
  if [ -e "$STAGE/$name.sh" ]; then
    . "$STAGE/$name.sh"
    exit
  fi
done
echo "$PANEFLEET_UNIT waits"
stay
