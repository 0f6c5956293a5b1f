#!/usr/bin/env bash
# Usage: ./dev bench workloads [PART...] [OPTION...]
#
# Other controllers' pods in the queue, on the site of the throughput benchmark. Without a part, all of these run:
#   jobs   short batch/v1 Jobs in the queue, beside the same Jobs outside it
#   idle   the writes while pods wait and nothing changes
#   bind   the time until a new job is bound behind those pods
#   room   the time from the end of a running pod until one of those pods is bound
#
#   --pods=N      the pods that wait, at least 100; default: 5000
#   --jobs=N      the Jobs of each side's counted round; default: 400
#   --warm-up=N   the Jobs of each side's uncounted round; default: 200
#   --nodes=N     a multiple of 10, at least 20; default: 1000
set -euo pipefail
source scripts/environment.sh

all=(jobs idle bind room)
parts=() pods=5000 jobs=400 warm_up=200 nodes=1000
for argument; do
  if [[ $argument =~ ^[a-z]+$ && " ${all[*]} " == *" $argument "* ]]; then
    parts+=("$argument")
  elif [[ $argument =~ ^--pods=([1-9][0-9]{2,4})$ ]]; then
    pods=${BASH_REMATCH[1]}
  elif [[ $argument =~ ^--jobs=([1-9][0-9]{0,4})$ ]]; then
    jobs=${BASH_REMATCH[1]}
  elif [[ $argument =~ ^--warm-up=([1-9][0-9]{0,4})$ ]]; then
    warm_up=${BASH_REMATCH[1]}
  elif [[ $argument =~ ^--nodes=([1-9][0-9]{0,2}0)$ ]] && ((BASH_REMATCH[1] >= 20)); then
    nodes=${BASH_REMATCH[1]}
  elif [ "$argument" = --help ]; then
    usage "$0"
    exit
  else
    usage "$0" >&2
    die "workloads cannot take the argument '$argument'"
  fi
done
((${#parts[@]})) || parts=("${all[@]}")

FAIRLEAD_SIMULATED_NODES=1 ./dev cluster main bench.WorkloadCosts "${parts[*]}" "$pods" "$nodes" "$jobs" "$warm_up"
