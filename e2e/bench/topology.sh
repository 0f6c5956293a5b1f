#!/usr/bin/env bash
# What whole segments cost in occupancy and in time to plan, on 5,000 nodes in racks of 18. The last line is JSON.
# Takes the seed of the jobs, 1 by default. docs/contributors/topology-placement.md has the protocol.
set -euo pipefail
source scripts/environment.sh

[[ ${1:-1} =~ ^[0-9]{1,9}$ && $# -le 1 ]] || die "topology takes nothing but a seed, such as 2"
need_maven
quiet_maven test-compile -pl core >&2
java -Xmx1g -cp core/target/classes:core/target/test-classes dev.fairlead.benchmark.TopologyBenchmark "$@"
