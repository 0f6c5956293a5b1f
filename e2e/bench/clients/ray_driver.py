"""Sums squares on every node of a Ray cluster of two."""

import socket
import time

import ray
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy


@ray.remote
def squares(numbers):
    return sum(x * x for x in numbers), socket.gethostname()


ray.init()
while len(ray.nodes()) < 2:
    time.sleep(1)
halves = [
    squares.options(scheduling_strategy=NodeAffinitySchedulingStrategy(node["NodeID"], soft=False)).remote(range(half, 100, 2))
    for half, node in enumerate(ray.nodes())
]
sums, hosts = zip(*ray.get(halves))
print(f"result {sum(sums)} on {len(set(hosts))} hosts")
