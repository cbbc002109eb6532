"""One offline run in several processes."""

from typing import Any

import torch
from lightning import Callback, Trainer
from lightning.pytorch.strategies import DDPStrategy
from torch import distributed

from lit_hrl.runs import signals


def gathered(own: Any) -> list[Any]:
    """Every rank's value, by rank."""
    if not distributed.is_initialized():
        return [own]
    values = [None] * distributed.get_world_size()
    distributed.all_gather_object(values, own)
    return values


class Ranks(DDPStrategy):
    """Lightning's DDP without torch's wrapper, whose hooks a compiled update would bypass.

    `Update` averages its one flat gradient itself.
    """

    def configure_ddp(self) -> None:
        pass


class InStep(Callback):
    """Keeps the ranks alike where gradients do not: in what parts fit for themselves, and in when they stop."""

    def on_train_start(self, trainer: Trainer, learner: Any) -> None:
        signals.hold()  # this also displaces Lightning's handler, which talks to other ranks in mid-update
        self._share([*learner.agent.parameters(), *learner.agent.buffers()])

    def on_train_batch_end(self, trainer: Trainer, learner: Any, *_: Any) -> None:
        self._share(list(learner.agent.buffers()))
        number = torch.tensor(signals.held(), device=learner.device)
        distributed.all_reduce(number, distributed.ReduceOp.MAX)
        if number:
            stopped = signals.Stopped(int(number))
            stopped.code = stopped.code if trainer.is_global_zero else 0  # or Lightning would kill the first rank
            raise stopped

    @staticmethod
    def _share(tensors: list[torch.Tensor]) -> None:
        for tensor in tensors:
            if tensor.numel():
                distributed.broadcast(tensor.data, 0)
