"""Submits submitit's kinds of job all at once, and then looks at how each ended."""

import os
import time
from pathlib import Path

import submitit
from checks import check, wait_for


def cards():
    return len(os.environ["CUDA_VISIBLE_DEVICES"].split(","))


def fail():
    raise ValueError("on purpose")


def place():
    job = submitit.JobEnvironment()
    return job.global_rank, job.node, job.local_rank, len(job.hostnames)


def linger():
    Path("lingering").touch()
    time.sleep(600)


class Resumable(submitit.helpers.Checkpointable):
    """Its first run outlasts the time limit. The second knows of the first only from the checkpoint."""

    runs = 0

    def __call__(self):
        self.runs += 1
        if self.runs == 1:
            time.sleep(600)
        return self.runs, os.environ.get("SLURM_RESTART_COUNT")


def executor(**parameters):
    made = submitit.AutoExecutor("logs", cluster="slurm")
    made.update_parameters(**{"timeout_min": 5, **parameters})
    return made


def outcome(job):
    wait_for(f"job {job.job_id}", lambda: job.watcher.is_done(job.job_id, mode="force"), 180)
    return job.state.split()[0]


resumed = executor(timeout_min=2, slurm_signal_delay_s=60).submit(Resumable())
on_cards = executor(gpus_per_node=2).submit(cards)
failing = executor().submit(fail)
ranks = executor(nodes=2, tasks_per_node=2).submit(place)
array = executor(slurm_array_parallelism=2).map_array(pow, [2, 3, 4], [2, 2, 2])
cancelled = executor().submit(linger)

check("GPUs", (outcome(on_cards), on_cards.result()), ("COMPLETED", 2))
check("an exception", (outcome(failing), "ValueError: on purpose" in str(failing.exception())), ("FAILED", True))
check("ranks", (outcome(ranks), ranks.results()), ("COMPLETED", [(rank, rank // 2, rank % 2, 2) for rank in range(4)]))
check("an array", [(outcome(task), task.result()) for task in array], [("COMPLETED", square) for square in (4, 9, 16)])
wait_for("the job that is to be cancelled", Path("lingering").exists)
cancelled.cancel()
wait_for("the second run's result", resumed.paths.result_pickle.exists, 180)
check("a requeue before the time limit", (outcome(resumed), resumed.result()), ("COMPLETED", (2, "1")))
check("a cancel", outcome(cancelled), "CANCELLED")
