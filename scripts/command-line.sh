# shellcheck shell=bash
# Lays out the command line with a runtime: once for workstations, and once with the agent for the inside of a pod.

COMMAND_LINE=$ROOT/target/fairlead
COMMAND_LINE_MODULES=java.base,java.logging,java.sql,java.xml,jdk.httpserver,jdk.unsupported

# link_commands DIRECTORY LAUNCHER: gives it the names that bin/ has.
link_commands() { find "$ROOT/bin" -type l -printf '%f\n' | xargs -I{} ln -s "$2" "$1/{}"; }

# No command uses the other models, and Fabric8 would load every kind in them to read a kubeconfig.
remove_unused_models() { find "$1" -name 'kubernetes-model-*' ! -name '*-core-*' ! -name '*-common-*' -delete; }

package_command_line() {
  local home=$COMMAND_LINE.new
  need_jdk
  rm -rf "$home"
  mkdir -p "$home"/{bin,lib}
  cp -a "$(cached_runtime "$COMMAND_LINE_MODULES")" "$home/runtime"
  cp -r "$ROOT"/cli/target/{fairlead-cli.jar,lib} "$home/lib"
  remove_unused_models "$home/lib"
  cp "$ROOT/LICENSE" "$home"
  # The cache of classes holds only while the jars keep their times, and archives keep whole seconds.
  find "$home/lib" -name '*.jar' -exec touch -d 2025-01-01T00:00:00Z {} +
  record_classes "$home"
  install "$ROOT/cli/src/main/launchers/fairlead.sh" "$home/bin/fairlead"
  link_commands "$home/bin" fairlead
  rm -rf "$COMMAND_LINE"
  mv "$home" "$COMMAND_LINE"
}

# record_classes HOME: records the classes that the everyday commands load, which more than halves their start.
record_classes() {
  local work said
  work=$(mktemp -d)
  said=$({
    keytool -genkeypair -keyalg RSA -dname CN=training -ext san=ip:127.0.0.1 -alias key -storepass training -keystore "$work/key.p12" &&
      "$1/runtime/bin/java" -XX:+UseSerialGC -Xlog:disable -XX:AOTCacheOutput="$1/lib/fairlead.aot" -cp "$1/lib/fairlead-cli.jar" \
        dev.fairlead.cli.TrainingRun "$work/key.p12"
  } 2>&1) || die "the training run of the command line failed: $said"
  rm -r "$work"
}

# The agent's image has one folder, which its init container copies into a pod. What is in it runs in any image, on
# the C library that it brings.
lay_out_job_agent() {
  local home=$1/opt/agent
  mkdir -p "$home/bin"
  cp -rp "$ROOT"/cli/target/{fairlead-cli.jar,lib} "$ROOT/job-agent/target/fairlead-job-agent.jar" "$home"
  remove_unused_models "$home/lib"
  ln -s "lib/fairlead-core-$VERSION.jar" "$home/core.jar"
  ln -s "lib/fairlead-agent-protocol-$VERSION.jar" "$home/protocol.jar"
  install "$ROOT/job-agent/src/main/launchers/launch.sh" "$home/bin/fairlead"
  ln -s fairlead "$home/bin/agent"
  link_commands "$home/bin" fairlead
  move_libraries "$@"
}
