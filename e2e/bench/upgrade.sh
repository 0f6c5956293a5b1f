#!/usr/bin/env bash
# Usage: ./dev bench upgrade [h2|postgresql...]. Upgrades the release to this checkout under running jobs, once for
# each database, and times squeue of both. The last line is JSON.
set -euo pipefail
source scripts/environment.sh
source scripts/build.sh
source scripts/end-to-end.sh
source scripts/released.sh
(($#)) || set -- h2 postgresql
for database; do
  [[ $database =~ ^(h2|postgresql)$ ]] || die "the databases are h2 and postgresql, not $database"
done
# Only there does a pod's imageID name the image that was built, and only there does PostgreSQL run.
export FAIRLEAD_CLUSTER=namespaces FAIRLEAD_PATIENCE=${FAIRLEAD_PATIENCE:-60}
need_cluster
need_test_servers
! "$CLUSTER" running || die "stop the test cluster first: this needs one that has never seen Fairlead"
build_release

results='' times='' violations=0
for database; do
  start_cluster_with_images --stop e2e
  load_components "$RELEASED_BUILD/retagged"
  say "Upgrading from $RELEASED_TAG with history in $database (after ${SECONDS}s)"
  result=$(e2e_main --in-cluster soak.Upgrade "$database" "$RELEASED_BUILD" "$RELEASED_TAG")
  results+="\"$database\": $result, "
  found=$(grep -oP '"violations": \K\d+' <<<"$result")
  violations=$((violations + found))
  if ((found)); then
    "$CLUSTER" logs "$ROOT/e2e/target/failures/upgrade-$database"
    echo "The cluster's logs are in e2e/target/failures/upgrade-$database." >&2
  elif [ -z "$times" ]; then
    times=$(e2e_main --in-cluster bench.SqueueSideBySide "$RELEASED_BUILD")
    times="${times:1:-1}, "
  fi
  "$CLUSTER" down
done
echo "{\"release\": \"$RELEASED_TAG\", $results$times\"violations\": $violations, \"seconds\": $SECONDS}"
((violations == 0))
