"""One of torchrun's workers. Sums the ranks, and counts their hosts."""

import os
import socket

import torch
import torch.distributed as dist

dist.init_process_group("gloo")
rank, size = dist.get_rank(), dist.get_world_size()
total = torch.tensor(rank)
dist.all_reduce(total)
names = [torch.zeros((), dtype=torch.int64) for _ in range(size)]
dist.all_gather(names, torch.tensor(int.from_bytes(socket.gethostname().encode()[-7:])))
hosts = len({name.item() for name in names})
# In one write, since a node's workers share their output.
os.write(1, f"result rank {rank} of {size}, sum {total.item()}, on {hosts} hosts\n".encode())
dist.destroy_process_group()
