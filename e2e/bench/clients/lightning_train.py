"""Trains on two nodes until it is signalled. Lightning then saves and requeues, and the second run takes two more steps."""

import os
import time

import lightning
import torch


class Model(lightning.LightningModule):
    def __init__(self):
        super().__init__()
        self.layer = torch.nn.Linear(4, 1)

    def configure_optimizers(self):
        return torch.optim.SGD(self.parameters(), lr=0.01)

    def on_train_start(self):
        self.first_step = self.global_step

    def training_step(self, batch, _):
        # Lightning saves inside its signal handler, so the ranks deadlock unless all are signalled within one step.
        time.sleep(2)
        return self.layer(batch).square().mean()

    def on_train_batch_end(self, *_):
        restarts = os.environ.get("SLURM_RESTART_COUNT", "0")
        with open(f"steps-{restarts}-{self.global_rank}", "a") as steps:
            print(self.global_step, file=steps)
        self.trainer.should_stop = restarts != "0" and self.global_step >= self.first_step + 2


trainer = lightning.Trainer(
    accelerator="cpu", devices=1, num_nodes=2, strategy="ddp", max_epochs=-1, logger=False, enable_checkpointing=False, enable_progress_bar=False
)
trainer.fit(Model(), torch.utils.data.DataLoader(torch.rand(1000, 4)))
