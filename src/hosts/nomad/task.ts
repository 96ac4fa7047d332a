/** The name of a job's one group, and of its one task. */
export const TASK = 'panefleet';

/** A link to the job's berth: the folder on the node that has its repository, worktree and caches. */
export const FOLDER = '$NOMAD_TASK_DIR/panefleet';

export const TASK_EXITS: Record<number, string> = {
  71: "it cannot write to its user's home",
  72: 'the node no longer has its folder',
  75: 'no supervisor reached it in time',
};

/** With `work` its berth is kept if the job is cut short, and `recovery` opens the berth of such a job. */
export type Holds = 'nothing' | 'work' | 'recovery';

export type TaskOptions = {
  pool: string;
  newBerth: string;
  wished?: string;
  holds: Holds;
  leaseSeconds: number;
};

/** The arguments for sh of a job's task, which takes a berth and then lives for as long as a supervisor wants it. */
export const taskArgs = ({
  pool,
  newBerth,
  wished = newBerth,
  holds,
  leaseSeconds,
}: TaskOptions): string[] => [
  ...['-c', SCRIPT, 'panefleet-job'],
  ...[pool, newBerth, wished, holds, String(Math.ceil(leaseSeconds))],
];

/** How long a job waits for its first link, and a check for any. */
export const SHORT_LEASE_SECONDS = 600;

/** Runs a program once the task has its berth. While one that `holds` lives, so does the job. */
export const inTask = (argv: string[], holds = false): string[] => [
  ...['/bin/sh', '-c'],
  `until [ -L "${FOLDER}" ]; do sleep 0.1; done; ${holds ? 'echo $$ >"$NOMAD_TASK_DIR/link"; ' : ''}exec "$@"`,
  ...['sh', ...argv],
];

/** Says that the berth holds no work and no process, so that the next job may have it. */
export const MARK_TIDY = ['/bin/sh', '-c', ': >"$NOMAD_TASK_DIR/tidy"'];

// Nomad would expand a dollar with braces itself, so there are none. A berth goes to whoever removes its
// `.free`. That mark lapses a day before the berth does, so nobody takes one that is being deleted.
// After its node has rebooted, Nomad runs the task again, and it goes back to the berth that it had.
const SCRIPT = `pool=$1 new=$2 wished=$3 holds=$4 lease=$5
pools=$HOME/panefleet-hosts/pools
(umask 077; mkdir -p "$pools/$pool") && cd "$pools/$pool" || exit 71
find "$pools" -mindepth 2 -maxdepth 2 -name '*.free' -mtime +28 -exec rm -f {} +
berth=$new
taken=$NOMAD_TASK_DIR/berth
if [ -s "$taken" ]; then
  read -r berth <"$taken"
  rm -f "${FOLDER}"
  : >"$NOMAD_TASK_DIR/link"
elif [ "$holds" = recovery ]; then
  berth=$wished
  [ -d "$berth" ] || exit 72
else
  for mark in "$wished.free" $(ls -tr | grep '[.]free$'); do
    if rm -- "$mark" 2>/dev/null; then berth=$(basename "$mark" .free); break; fi
  done
fi
mkdir -p "$berth" && touch "$berth" && echo "$berth" >"$taken" || exit 71
find "$pools" -mindepth 2 -maxdepth 2 -type d -mtime +29 -exec rm -rf {} + &

leave() {
  rm -f "${FOLDER}"
  kill $! 2>/dev/null
  if [ -e "$NOMAD_TASK_DIR/tidy" ]; then rm "$taken"; : >"$berth.free"
  elif [ "$holds" = recovery ]; then :
  elif [ ! -e "$NOMAD_TASK_DIR/link" ]; then rm "$taken"; : >"$berth.free"
  elif [ "$holds" = nothing ]; then rm -rf "$berth"
  fi
  exit $1
}
trap 'leave 0' INT TERM HUP
ln -s "$PWD/$berth" "${FOLDER}"

left=${SHORT_LEASE_SECONDS}
while [ $left -gt 0 ]; do
  sleep 2 & wait $!
  touch -c "$berth"
  if read -r link 2>/dev/null <"$NOMAD_TASK_DIR/link"; then
    if kill -0 "$link" 2>/dev/null || [ $left -gt $lease ]; then left=$lease; continue; fi
  fi
  left=$((left - 2))
done
leave 75`;
