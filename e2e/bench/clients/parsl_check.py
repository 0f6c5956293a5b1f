"""Runs Parsl's apps on a block of two nodes, whose workers srun starts."""

import parsl
from checks import ADDRESS, check, wait_for
from parsl.executors import HighThroughputExecutor
from parsl.launchers import SrunLauncher
from parsl.providers import SlurmProvider


@parsl.python_app
def square(x):
    import socket
    import time

    time.sleep(0.2)
    return x * x, socket.gethostname()


provider = SlurmProvider(
    nodes_per_block=2, cores_per_node=1, mem_per_node=2, exclusive=False, walltime="00:05:00", launcher=SrunLauncher(), cmd_timeout=60
)
# The jobs have another uid, and could not read the keys.
executor = HighThroughputExecutor(address=ADDRESS, max_workers_per_node=1, provider=provider, encrypted=False)
with parsl.load(parsl.Config(executors=[executor])):
    first = square(0)
    wait_for("both nodes' workers", lambda: len(executor.connected_managers()) == 2, 180)
    results = [future.result(60) for future in [first, *map(square, range(1, 20))]]
    check("apps on two nodes", (sum(value for value, _ in results), len({host for _, host in results})), (2470, 2))
    check("the block's state", [status.state.name for status in provider.status(list(provider.resources))], ["RUNNING"])
