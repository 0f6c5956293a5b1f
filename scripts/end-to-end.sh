# shellcheck shell=bash
# Puts this checkout's Fairlead on the test cluster, and runs tests and benchmarks beside it.

source "$ROOT/e2e/cluster/images.sh"

need_cluster() { "$CLUSTER" check || die "no cluster can start here"; }

# start_cluster_with_images --keep|--stop [MODULE...]: builds the images, and the modules, while the cluster starts.
# With --stop the cluster ends when this shell does, unless it was running before.
start_cluster_with_images() {
  local starting
  need kubectl helm
  if "$CLUSTER" running; then
    build_modules "${COMPONENTS[@]}" "${@:2}"
    load_images
    remove_gpu_taint # of a demo that did not reach its end
    # The tags stay the same from build to build, so only a new pod runs the new code.
    "$CLUSTER" exec kubectl delete pods --namespace fairlead --selector app.kubernetes.io/name=fairlead
    return
  fi
  "$CLUSTER" tools
  [ "$1" = --keep ] || trap stop_cluster EXIT
  "$CLUSTER" up &
  starting=$!
  build_modules "${COMPONENTS[@]}" "${@:2}"
  wait "$starting"
  load_images
}

# It would keep jobs without cards off the workers. kubectl fails where there is none.
remove_gpu_taint() { "$CLUSTER" exec kubectl taint nodes node1 node2 nvidia.com/gpu- >/dev/null 2>&1 || true; }

stop_cluster() {
  local status=$? job
  for job in $(jobs -p); do kill "$job" 2>/dev/null || true; done
  wait
  ((status == 0)) || "$CLUSTER" logs "$ROOT/e2e/target/failures/cluster" || true
  "$CLUSTER" down
}

load_images() {
  cache_images shell
  load_components "$IMAGES" "$(cached_image shell)"
}

# load_components FOLDER [ARCHIVE...]: gives each node the images in the folder that it runs, and those besides.
load_components() {
  local loading
  "$CLUSTER" load control "$1"/*.tar "${@:2}" &
  loading=$!
  "$CLUSTER" load workers "$1"/{device-plugin,job-agent}.tar "${@:2}"
  wait "$loading"
}

# install_chart [HELM_OPTION...]
# shellcheck disable=SC2120
install_chart() {
  say "Installing the chart"
  "$CLUSTER" exec helm upgrade --install fairlead "$ROOT/charts/fairlead" --namespace fairlead --create-namespace \
    --values "$ROOT/e2e/values.yaml" --wait --timeout 3m "$@" >/dev/null 2> >(helm_complaints)
}

e2e_classpath() { echo "$ROOT/e2e/target/test-classes:$(<"$ROOT/e2e/target/classpath")"; }

# e2e_main [--in-cluster] CLASS [ARGUMENT...]: runs a class below dev.fairlead.e2e, which has been built.
e2e_main() {
  local within=()
  if [ "$1" = --in-cluster ]; then within=("$CLUSTER" exec) && shift; fi
  FAIRLEAD_ROOT=$ROOT "${within[@]}" java -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Dslf4j.internal.verbosity=ERROR \
    -cp "$(e2e_classpath)" "dev.fairlead.e2e.$1" "${@:2}"
}

# run_beside_fairlead COMMAND...: for benchmarks.
run_beside_fairlead() {
  (($#)) || die "usage: ./dev cluster run COMMAND..."
  need_cluster
  start_cluster_with_images --stop e2e
  install_chart
  FAIRLEAD_ROOT=$ROOT "$CLUSTER" exec "$@"
}

# run_main_beside_fairlead CLASS [ARGUMENT...]: a class below dev.fairlead.e2e, which can use the tests' harness.
run_main_beside_fairlead() {
  # shellcheck disable=SC2016 # The class path is known only once the module is built.
  run_beside_fairlead bash -c 'exec java -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -cp "$0/test-classes:$(<"$0/classpath")" "$@"' \
    "$ROOT/e2e/target" "dev.fairlead.e2e.$1" "${@:2}"
}

# end_to_end [PATTERN...]: Maven has no part in the run, since a sealed cluster's network reaches no repository.
end_to_end() {
  need_cluster
  need helm3 promtool lua docker-registry
  need_test_servers
  need_c_compiler
  rm -rf "$ROOT/e2e/target/failures"
  start_cluster_with_images --stop e2e
  say "End-to-end tests (after ${SECONDS}s)"
  FAIRLEAD_ROOT=$ROOT "$CLUSTER" exec java -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xmx512m -cp "$(e2e_classpath)" \
    dev.fairlead.e2e.harness.Runner "$@"
}
