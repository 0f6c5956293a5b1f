"""Sends a Lightning job of two nodes its first signal while every CPU is busy, and sees it resume from its checkpoint."""

import os
import subprocess
from pathlib import Path

from checks import check, run, wait_for


def steps(restarts, rank):
    file = Path(f"steps-{restarts}-{rank}")
    return [int(step) for step in file.read_text().split()] if file.exists() else []


def state():
    return run("squeue", "--noheader", "--states=all", "--format=%T", "--jobs", job)


job = run(
    *"sbatch --parsable --nodes=2 --ntasks-per-node=1 --mem=2G --time=10 --requeue --open-mode=append".split(),
    "--wrap=srun python lightning_train.py",
)
wait_for("training", lambda: len(steps(0, 0)) >= 2, 180)

load = [subprocess.Popen(["timeout", "90", "sh", "-c", "while :; do :; done"]) for _ in os.sched_getaffinity(0)]
try:
    run("scancel", "--signal=USR1", job)
    wait_for("the checkpoint, which ranks that have deadlocked never write", Path("hpc_ckpt_1.ckpt").exists, 60)
finally:
    for process in load:
        process.terminate()

wait_for("the second run", lambda: len(steps(1, 0)) >= 2, 240)
wait_for("the job's end", lambda: state() not in ("RUNNING", "COMPLETING"))
resumed = steps(1, 0)[0] - 1
check(
    "a requeue on two nodes, under load",
    (state(), resumed >= 2 and resumed in steps(0, 0), steps(1, 0), steps(1, 1)),
    ("COMPLETED", True, [resumed + 1, resumed + 2], [resumed + 1, resumed + 2]),
)
