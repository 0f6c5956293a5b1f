#!/usr/bin/env bash
# Usage: ./dev bench throughput [PART...] [QUEUE_LENGTH...] [OPTION...]
#
# A site of 300 Accounts on simulated nodes. Without a part, all of these run:
#   jobs      short jobs, beside batch/v1 Jobs
#   array     one array, beside one indexed Job
#   bind      the time until a job is bound on an idle cluster
#   gang      one script on all the nodes: the time until it runs, and the heap that the operator needs
#   queue     long queues: the flood, the time until a job is bound behind it, and the operator's heap
#   idle      queue, and the writes while nothing changes
#   taint     queue, and the status writes when a node's taint comes and goes
#   restart   queue, and a restart of the operator
#
#   QUEUE_LENGTH   rising multiples of 1000; default: 5000 50000
#   --jobs=N       the jobs of a counted round, and the tasks of the array; default: 1000
#   --warm-up=N    the jobs of the uncounted round; default: as many
#   --nodes=N      a multiple of 10; default: 1000
set -euo pipefail
source scripts/environment.sh

all=(jobs array bind gang queue idle taint restart)
parts=() lengths=() jobs=1000 warm_up='' nodes=1000 longest=0
for argument; do
  if [[ $argument =~ ^[a-z]+$ && " ${all[*]} " == *" $argument "* ]]; then
    parts+=("$argument")
  elif [[ $argument =~ ^[1-9][0-9]{0,2}000$ ]] && ((argument > longest)); then
    lengths+=("$argument")
    longest=$argument
  elif [[ $argument =~ ^--jobs=([1-9][0-9]{0,4})$ ]]; then
    jobs=${BASH_REMATCH[1]}
  elif [[ $argument =~ ^--warm-up=([1-9][0-9]{0,4})$ ]]; then
    warm_up=${BASH_REMATCH[1]}
  elif [[ $argument =~ ^--nodes=([1-9][0-9]{0,2}0)$ ]]; then
    nodes=${BASH_REMATCH[1]}
  elif [ "$argument" = --help ]; then
    usage "$0"
    exit
  else
    usage "$0" >&2
    die "throughput cannot take the argument '$argument'"
  fi
done
((${#parts[@]})) || parts=("${all[@]}")
((${#lengths[@]})) || lengths=(5000 50000)

# Between two compactions, the versions of 50,000 jobs with scripts come close to etcd's default of 2 GiB.
export ETCD_QUOTA_BACKEND_BYTES=$((6 << 30))
FAIRLEAD_SIMULATED_NODES=1 ./dev cluster main bench.Throughput \
  "${parts[*]}" "${lengths[*]}" "$nodes" "$jobs" "${warm_up:-$jobs}"
