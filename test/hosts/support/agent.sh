# The scripted agent, for fleets with hosts. A process id means nothing on another machine, so each
# worker holds a lock in $STAGE for as long as it lives, and counts the locks that are held.
mkdir -p "$STAGE/alive"
exec 9>"$STAGE/alive/$PANEFLEET_ROLE.$PANEFLEET_UNIT.$PANEFLEET_ATTEMPT"
flock 9
for lock in "$STAGE/alive/$PANEFLEET_ROLE".*; do flock -ns "$lock" true || echo; done |
  wc -l >>"$STAGE/counts.$PANEFLEET_ROLE"
echo "${MACHINE:-local}" >"$STAGE/$PANEFLEET_UNIT.$PANEFLEET_ROLE.$PANEFLEET_ATTEMPT.machine"

. "${0%/hosts/*}/support/scripted-agent.sh"
