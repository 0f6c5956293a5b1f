# shellcheck shell=bash
# Everything that `./dev test` checks, the quickest first.

# skip WHAT: CI may skip nothing that it could have installed or started.
skip() {
  [ "${CI:-}" != true ] || die "cannot skip under CI=true: $1"
  echo "SKIPPED: $1"
}

check_scripts() {
  local scripts
  mapfile -t scripts < <(find bin scripts e2e -type f \( -name '*.sh' -o -path 'bin/*' \) -not -path '*/target/*')
  if find_or_install shellcheck; then
    shellcheck --external-sources dev .ci/run "${scripts[@]}"
  else
    skip "shellcheck, which is not installed"
  fi
  if find_or_install actionlint; then
    actionlint .github/workflows/*.yml
  else
    skip "actionlint, which is not installed"
  fi
  bash scripts/download-test.sh
  bash scripts/tools-test.sh
  bash scripts/checks-test.sh
}

check_chart() {
  need helm
  helm lint --quiet --strict charts/fairlead --kube-version "$KUBERNETES_VERSION" 2> >(helm_complaints)
  grep -qx "appVersion: $VERSION" charts/fairlead/Chart.yaml || die "charts/fairlead/Chart.yaml: appVersion must be $VERSION, as in pom.xml"
}

# NVIDIA's licence keeps the header out of this repository. Without it, Maven names the one test that is skipped.
find_nvml_header() {
  [ -z "${NVML_HEADER:-}" ] && conda_package cuda-nvml-dev --no-deps >&2 || return 0
  NVML_HEADER=$(find "$TOOLS/cuda-nvml-dev" -name nvml.h -print -quit)
  export NVML_HEADER
}

check_images() {
  if find_or_install crane; then
    build_modules "${COMPONENTS[@]}" e2e
    bash scripts/images-test.sh
  else
    skip "the tests of the images, since crane is not installed"
  fi
}

# These only compute, and wait for no clock. So they can have the CPU time that the end-to-end tests leave unused.
SEEDED_TESTS='**/*PropertiesTest.java,**/*CrashTest.java,**/*FuzzTest.java,**/FailingNodesTest.java'

seeded_tests_on_idle_cpu() {
  exec chrt --idle 0 mvn -B -ntp test --projects '!e2e' -Dsurefire.includes="$SEEDED_TESTS" &>target/seeded-tests.log
}

# end_seeded_tests PID: stops them if they still run, and prints their log.
end_seeded_tests() {
  if [ -n "$(jobs -rp)" ]; then
    kill "$1" || true
    wait "$1" || true
    say "The property, crash and fuzz tests were stopped before their end. Their log so far:"
  else
    say "The log of the property, crash and fuzz tests"
  fi
  cat target/seeded-tests.log
}

# end_to_end sets a trap for the cluster, so it gets a subshell in which that replaces no other.
check_end_to_end_and_seeded() (
  seeded_tests_on_idle_cpu &
  seeded=$!
  trap 'end_seeded_tests "$seeded"' EXIT
  if "$CLUSTER" check; then
    (end_to_end)
  else
    skip "the end-to-end tests, since no cluster can start: $(grep -rl @Test e2e/src/test | xargs basename -s .java | sort | xargs)"
  fi
  say "Property, crash and fuzz tests"
  wait "$seeded"
)

check_everything() {
  local formatting
  cd "$ROOT" || exit
  say "Format, scripts and chart"
  need_maven
  quiet_maven spotless:check &
  formatting=$!
  check_scripts
  check_chart
  wait "$formatting"
  say "Static analysis and unit tests"
  need_c_compiler
  need_test_servers
  find_nvml_header
  maven --threads 2 test -Dsurefire.excludes="$SEEDED_TESTS"
  say "Compatibility with the release"
  check_released
  say "Images"
  check_images
  check_end_to_end_and_seeded
}
