#!/bin/sh
# Runs a command in a network namespace that has nothing but loopback. No process outlives it.
exec bwrap --dev-bind / / --unshare-net --die-with-parent -- \
  unshare $([ "$(id -u)" = 0 ] || echo --map-current-user) --pid --mount-proc --kill-child -- \
  /bin/sh -c '"$@"; exit' init "$@"
