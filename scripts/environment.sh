# shellcheck shell=bash disable=SC2034
# Paths, versions and functions that every script shares.
shopt -s inherit_errexit

ROOT=$(readlink -f "$(dirname "${BASH_SOURCE[0]}")/..")
CACHE=$(readlink -m "${FAIRLEAD_CACHE:-${XDG_CACHE_HOME:-${HOME:-/tmp}/.cache}/fairlead}")
CLUSTER=$ROOT/e2e/cluster/cluster.sh
VERSION=$(sed -n 's|^  <version>\(.*\)</version>|\1|p' "$ROOT/pom.xml")

say() { printf '\n== %s\n' "$*" >&2; }

die() {
  echo "dev: $*" >&2
  exit 1
}

# The versions that the test cluster can run. The last is the default.
KUBERNETES_VERSIONS=(1.30.3 1.31.4 1.32.3 1.33.4 1.34.3)
KUBERNETES_VERSION=${FAIRLEAD_KUBERNETES:-${KUBERNETES_VERSIONS[-1]%.*}}
[[ " ${KUBERNETES_VERSIONS[*]}" =~ \ ("$KUBERNETES_VERSION"\.[0-9]+)(\ |$) ]] ||
  die "FAIRLEAD_KUBERNETES must be one of ${KUBERNETES_VERSIONS[*]%.*}, not $KUBERNETES_VERSION"
KUBERNETES_MINOR=${KUBERNETES_VERSION#1.} KUBERNETES_VERSION=${BASH_REMATCH[1]}

has() { command -v "$1" >/dev/null; }

# Helm remarks on the chart's link to the CRDs at every call.
helm_complaints() { grep -v 'symbolic link' >&2; }

# usage SCRIPT: prints the comment at its top.
usage() { sed -n '2,/^[^#]/s/^# \?//p' "$1"; }

# await WHAT COMMAND...: polls until the command succeeds, for at most a minute.
await() {
  local what=$1 deadline=$((SECONDS + 60)) said
  shift
  until said=$("$@" 2>&1); do
    ((SECONDS < deadline)) || die "gave up waiting for $what${said:+: $said}"
    sleep 0.3
  done
}

source "$ROOT/scripts/tools.sh"
source "$ROOT/scripts/images.sh"
