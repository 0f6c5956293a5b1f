"""Sums squares on two Dask workers that are jobs, and sees them go again."""

from checks import ADDRESS, check, run, wait_for
from dask_jobqueue import SLURMCluster
from distributed import Client

scheduler = {"host": ADDRESS, "dashboard": False, "dashboard_address": f"{ADDRESS}:0"}
with SLURMCluster(log_directory="logs", cores=1, memory="1GB", scheduler_options=scheduler) as cluster, Client(cluster) as client:
    cluster.scale(jobs=2)
    client.wait_for_workers(2, timeout=180)
    ids = [worker.job_id for worker in cluster.workers.values()]
    check("a sum on two workers", client.submit(sum, client.map(lambda x: x * x, range(100))).result(), 328350)

wait_for("the workers to go", lambda: not set(ids) & set(run("squeue", "--noheader", "--format=%i").split()))
# Dask retires a worker before it cancels the job, so the worker may leave by itself first.
states = [line.split()[0] for line in run("sacct", "-nXP", "-o", "State", "-j", ",".join(ids)).splitlines()]
check("the workers' jobs end with the cluster", (len(states), set(states) - {"CANCELLED", "COMPLETED"}), (2, set()))
