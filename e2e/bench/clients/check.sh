#!/usr/bin/env bash
# Usage: check.sh CLIENT FOLDER. Prints ok or FAIL for each check of the client that is installed in the folder.
# Run it in a copy of this directory that the nodes share. The partition main needs two nodes with GPUs.
set -euo pipefail
client=$1 prefix=$2
export PATH=$prefix/bin:$PATH:/usr/local/bin PYTHONUNBUFFERED=1
umask 0 # the jobs may run under another uid

# check WHAT COMMAND...
check() { if "${@:2}"; then echo "ok   $1"; else echo "FAIL $1"; fi; }

# job NAME OPTION... <SCRIPT: runs it to its end, with its output in NAME.out.
job() { { echo '#!/bin/bash' && cat; } | sbatch --wait --job-name="$1" --output="$1.out" --time=5 "${@:2}"; }

# prints NAME LINE...: the job's lines that begin with "result" are these, in any order.
prints() { diff <(sed -n 's/^result //p' "$1.out" | sort) <(printf '%s\n' "${@:2}" | sort); }

# What four ranks on two nodes print, if they have found each other.
FOUR_RANKS=("rank "{0..3}" of 4, sum 6, on 2 hosts")

torchrun_job() {
  job torchrun --nodes=2 --ntasks-per-node=1 --cpus-per-task=2 --mem=3G <<'END' && prints torchrun "${FOUR_RANKS[@]}"
head=$(scontrol show hostnames "$SLURM_JOB_NODELIST" | head -n 1)
srun torchrun --nnodes=2 --nproc-per-node=2 --rdzv-backend=c10d --rdzv-id="$SLURM_JOB_ID" --rdzv-endpoint="$head:29500" all_reduce.py
END
}

# mpi_job NAME LAUNCHER
mpi_job() { job "$1" --nodes=2 --ntasks-per-node=2 <<<"$2 ./all_reduce" && prints "$1" "${FOUR_RANKS[@]}"; }

# The library's own trace shows which protocol it spoke: only PMI-2 has fullinit.
pmi2_job() { mpi_job srun "PMI_DEBUG=1 $1" && grep -q 'cmd=fullinit' srun.out; }

# The other ranks wait for it for ever, so only the launcher can end the step.
mpi_rank_dies() {
  job dying --nodes=2 --ntasks-per-node=2 <<<"$1 ./all_reduce die || echo result failed" && prints dying failed &&
    grep -q '^rank 3 dies' dying.out
}

compile_for_mpi() { gcc -Wall -Werror -o all_reduce all_reduce.c -I"$prefix/include" -L"$prefix/lib" -Wl,-rpath,"$prefix/lib" -lmpi; }

ray_job() { job ray --nodes=2 --ntasks-per-node=1 --cpus-per-task=2 --mem=4G <ray_job.sh && prints ray "328350 on 2 hosts"; }

snakemake_run() {
  python3 "$prefix/bin/snakemake" --slurm --jobs=3 --scheduler=greedy --keep-going --max-status-checks-per-second=0.5 \
    --default-resources slurm_partition=main mem_mb=1000 runtime=5 -- "$@"
}

# A rule that fails must be told from one that succeeds, by sacct alone.
snakemake_workflow() {
  ! snakemake_run squares/{3,4} failure >snakemake.out 2>&1 && cat snakemake.out &&
    [ "$(cat squares/{3,4} | xargs)" = "9 16" ] && grep -q "SLURM status is: 'FAILED'" snakemake.out
}

case $client in
  submitit | dask | parsl | lightning) python "${client}_check.py" ;;
  batchtools) Rscript batchtools_check.R ;;
  torchrun) check "four ranks on two nodes" torchrun_job ;;
  ray) check "tasks on a cluster of two nodes" ray_job ;;
  snakemake) check "two rules that succeed and one that fails" snakemake_workflow ;;
  mpich)
    compile_for_mpi
    check srun mpi_job srun srun
    check mpirun mpi_job mpirun mpirun
    check "a rank that dies ends the step" mpi_rank_dies srun
    ;;
  pmi2)
    compile_for_mpi
    check "srun --mpi=pmi2" pmi2_job "MPIR_CVAR_PMI_VERSION=2 srun --mpi=pmi2"
    check "a rank that dies ends the step" mpi_rank_dies "MPIR_CVAR_PMI_VERSION=2 srun --mpi=pmi2"
    ;;
  openmpi)
    compile_for_mpi
    check "srun --mpi=pmix" mpi_job srun "srun --mpi=pmix"
    check mpirun mpi_job mpirun mpirun
    check "a rank that dies ends the step" mpi_rank_dies "srun --mpi=pmix"
    ;;
  *) echo "FAIL there is no client $client" ;;
esac
