# shellcheck shell=bash
# The cluster that KUBECONFIG names. It has to look like the others, and hold the images: see docs/contributors/end-to-end-tests.md.

cluster_check() {
  need kubectl
  kubectl get nodes node1 node2 >/dev/null
}

cluster_running() { true; }

cluster_exec() { "$@"; }

cluster_load() { echo "Not loading ${*:2}: that is up to the owner of an existing cluster" >&2; }
