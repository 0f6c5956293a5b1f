#!/usr/bin/env bash
# The dashboard in Chromium, at 1,000 nodes and 10,000 jobs. The last line is JSON. docs/researchers/dashboard.md has the figures.
set -euo pipefail
source scripts/environment.sh

(($# == 0)) || die "dashboard takes no arguments"
need_maven
need_test_servers
quiet_maven test-compile dependency:build-classpath -pl cli -am -Dmdep.outputFile=target/test.classpath >&2
cd cli
java -cp "target/test-classes:target/classes:$(<target/test.classpath)" dev.fairlead.cli.dashboard.DashboardBenchmark
