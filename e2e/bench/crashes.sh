#!/usr/bin/env bash
# Usage: ./dev bench crashes [SEEDS]
# The operator's logic against a cluster in memory, with crashes and interleaved threads. The last line is JSON.
set -euo pipefail
source scripts/environment.sh

quiet_maven test-compile dependency:build-classpath -am -pl operator -Dmdep.outputFile=target/test.classpath
java -XX:+UseParallelGC -Djava.util.logging.manager=org.jboss.logmanager.LogManager \
  -cp "operator/target/classes:operator/target/test-classes:$(<operator/target/test.classpath)" \
  dev.fairlead.operator.CrashTest "${1:-2000}"
