#!/usr/bin/env bash
# Checks, with stand-ins for both, that ./dev test reports and ends the seeded tests however the end-to-end tests go.
set -euo pipefail
# shellcheck source=scripts/environment.sh
source "$(dirname "$0")/environment.sh"
source "$ROOT/scripts/end-to-end.sh"
source "$ROOT/scripts/checks.sh"

work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cd "$work"
mkdir target
CLUSTER=/bin/echo

seeded_tests_on_idle_cpu() {
  echo "$BASHPID" >pid
  echo "a seed's result" >target/seeded-tests.log
  exec bash -c "$seeded_command"
}

end_to_end() {
  trap stop_cluster EXIT
  await "the seeded tests" test -s target/seeded-tests.log
  (exit "$end_to_end_status")
}

# expect STATUS END_TO_END_STATUS SEEDED_COMMAND
expect() {
  local status=0 end_to_end_status=$2 seeded_command=$3
  rm -f target/seeded-tests.log
  check_end_to_end_and_seeded &>output & # to the left of ||, it would run on after a failure
  wait $! || status=$?
  ((status == $1)) || die "$*: ./dev test ended with $status: $(<output)"
  grep -qx "a seed's result" output || die "$*: the seeded tests' log was not printed: $(<output)"
  grep -qx down output || die "$*: the cluster was left running: $(<output)"
  ! kill "$(<pid)" 2>/dev/null || die "$*: the seeded tests were left running"
}

expect 0 0 'until grep -qx down output || ((SECONDS > 60)); do sleep 0.1; done'
expect 4 0 'exit 4'
expect 3 3 'exit 0'
expect 3 3 'exec sleep 120'
