# shellcheck shell=bash
# The usual shape of Ray under Slurm: a step for the head, one for the worker, and the driver in the script.
set -e
mapfile -t nodes < <(scontrol show hostnames "$SLURM_JOB_NODELIST")
address=$(srun --nodes=1 --ntasks=1 -w "${nodes[0]}" hostname --ip-address)
export RAY_ADDRESS=$address:6379 RAY_USAGE_STATS_ENABLED=0
start=(ray start --num-cpus=1 --object-store-memory=100000000 --block)
srun --nodes=1 --ntasks=1 -w "${nodes[0]}" "${start[@]}" --head --node-ip-address="$address" --port=6379 \
  --include-dashboard=false >head.out 2>&1 &
until grep -qs 'Ray runtime started' head.out; do
  kill -0 $! # ends the job if the head has failed
  sleep 1
done
srun --nodes=1 --ntasks=1 -w "${nodes[1]}" "${start[@]}" --address="$RAY_ADDRESS" &
python ray_driver.py
