# A stand-in for an agent, named $2, with its files in $1. It only waits for shell lines on a pipe.
# Its screen is drawn from outside, so that 200 of them cost tmux what agents do, and the machine nothing.
files=$1/${2:-$PANEFLEET_UNIT}
: >"$files.running"
mkfifo "$files.pipe"
exec 3<>"$files.pipe"
printf %s "$PANEFLEET" >"$files.worker"
tty >"$files.tty"
while read -r line <&3; do eval "$line"; done
