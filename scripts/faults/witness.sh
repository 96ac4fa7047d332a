# A builder, a reviewer or a check that writes down what it sees in the folder $1, so that a run can be
# judged without asking panefleet. With `check` as $2 it is the check.
notes=$1

# alive FILE: how many of the pids in the file run now.
alive() { ps -o stat= -p "$(tail -n 60 "$notes/$1" | paste -sd, -)" | grep -cv Z; }

if [ "$2" = check ]; then
  [ -s "$notes/check.pids" ] && [ "$(alive check.pids)" -gt 0 ] && echo "$PWD" >>"$notes/overlaps"
  # Neither would end by itself once its supervisor is gone.
  setsid sleep 3600 &
  printf '%s\n' $$ $! >>"$notes/check.pids"
  sleep 0.1
  [ "$(ps -o ppid= -p $$)" -eq "$PPID" ] || exec sleep 3600
  exit
fi

key="$PANEFLEET_UNIT.$PANEFLEET_ROLE.$PANEFLEET_ATTEMPT"
echo "$key" >>"$notes/starts"
echo $$ | tee -a "$notes/$PANEFLEET_ROLE.pids" >>"$notes/$PANEFLEET_UNIT.pids"
alive "$PANEFLEET_ROLE.pids" >>"$notes/$PANEFLEET_ROLE.peaks"
alive "$PANEFLEET_UNIT.pids" >>"$notes/unit.peaks"
echo "$key works"
sleep "0.$(($$ % 9))"

case $key in
*.builder.*) echo "$PANEFLEET_ATTEMPT" >>"$PANEFLEET_UNIT.txt" && git add . && git commit -qm "$key" && set -- done ;;
repaired*.reviewer.1) set -- verdict fail --finding 'Once more.' ;;
*) set -- verdict pass ;;
esac
echo "$key" >>"$notes/reports"
"$PANEFLEET" "$@"
