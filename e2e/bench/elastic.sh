#!/usr/bin/env bash
# Node-hours and mean wait on a pool that starts at zero, beside a baseline that adds nodes for every job that does not
# fit. Takes how many days of Philly to replay. The last line is JSON.
# Needs FAIRLEAD_DATA. docs/contributors/elastic-planning.md has the protocol.
set -euo pipefail
source scripts/environment.sh

traces=${FAIRLEAD_DATA:-}/traces
if [ ! -d "$traces/philly" ] || [ ! -d "$traces/helios-venus" ]; then
  echo '{"skipped": "set FAIRLEAD_DATA to a folder with traces/philly and traces/helios-venus"}'
  exit
fi
need_maven
quiet_maven test-compile -pl core >&2
java -cp core/target/classes:core/target/test-classes dev.fairlead.benchmark.ElasticBenchmark "$traces" "${1:-28}"
