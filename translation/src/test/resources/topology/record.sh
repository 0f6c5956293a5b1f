#!/bin/bash
# Asks a real Slurm, set up with the files of tree/ or block/, for the placements on standard input, and prints them
# again with its answers. A line has the busy nodes, a job's options, and the nodes that the job got at once.
settle() { while [[ -n $(squeue -h -t CG) ]]; do sleep 0.1; done; }
take() { salloc -Q --no-shell --exclusive -t 600 -I1 "$@" </dev/null 2>/dev/null; }

scene=-
while IFS='|' read -r busy options _; do
  busy=${busy// /}
  if [[ $busy != "$scene" ]]; then
    scancel -n busy && settle
    scene=$busy
    for node in $(scontrol show hostnames "$busy"); do take -J busy -w "$node" || exit; done
  fi
  read -ra words <<<"$options"
  take -J asked "${words[@]}"
  got=$(squeue -h -n asked -t R -o %N)
  echo "$busy | ${words[*]} | ${got:-none}"
  scancel -n asked && settle
done
