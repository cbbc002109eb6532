"""One gradient step, made fast in one place: compiled, in mixed precision, and on a GPU replayed as a graph."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn

from lit_hrl.errors import first_line, notice
from lit_hrl.networks import Target
from lit_hrl.training.clock import Clock
from lit_hrl.transitions import Losses

WARM_CALLS = 3
"""Updates before a CUDA graph is captured, by which time all memory and optimiser state exist."""
GUARD_EVERY = 256
"""A graph cannot see Python state change, so one update in this many runs through the compiler's checks."""


@dataclass
class Engine:
    """How updates are run. All of a run's updates share one."""

    device: torch.device
    autocast: torch.dtype | None
    grad_scaler: Any
    compile: bool
    clock: Clock


class Update:
    """Draws a batch, minimises its losses by one step, moves the targets, and keeps running totals.

    Nothing here reads a number back from the device until `means` is called.

    Args:
        losses: Draws a batch and returns its losses.
        optimizer: Its parameters are the ones that move.
        owners: The modules whose `Target` networks follow after each step.
        target_rate: How far they move.
        engine: How to run.
    """

    def __init__(
        self,
        losses: Callable[[], Losses],
        optimizer: torch.optim.Optimizer,
        owners: list[nn.Module],
        target_rate: float,
        engine: Engine,
    ) -> None:
        self._losses, self._optimizer, self._target_rate, self._engine = losses, optimizer, target_rate, engine
        targets = [module for module in nn.ModuleList(owners).modules() if isinstance(module, Target)]
        pairs = [pair for target in targets for pair in target.pairs()]
        self._slow, self._fast = [slow.data for slow, _ in pairs], [fast.data for _, fast in pairs]
        self._compiled = torch.compile(self._forward, fullgraph=True, dynamic=False) if engine.compile else None
        self._graphable = engine.device.type == "cuda" and engine.grad_scaler is None
        self._stream = torch.cuda.Stream(engine.device) if self._graphable else None
        self.graph: torch.cuda.CUDAGraph | None = None
        self._calls = self._unread = 0
        self._names: list[str] = []
        self._totals = torch.zeros(0)

    @property
    def compiled(self) -> bool:
        return self._compiled is not None

    def __call__(self) -> None:
        if self.graph is not None and self._calls % GUARD_EVERY:
            self.graph.replay()
        elif self._calls == 0:
            with self._engine.clock.paused():  # the first call compiles
                self._launch()
        else:
            self._launch()
        self._calls += 1
        self._unread += 1

    def means(self, reset: bool = True) -> dict[str, float]:
        """The mean of each loss since the last reset."""
        if not self._unread:
            return {}
        means = dict(zip(self._names, (self._totals / self._unread).tolist(), strict=True))
        if reset:
            self._totals.zero_()
            self._unread = 0
        return means

    def _launch(self) -> None:
        if self._stream is None:
            self._step()
            return
        # A graph is captured on a side stream, and autograd must have met the same one before.
        main = torch.cuda.current_stream(self._engine.device)
        self._stream.wait_stream(main)
        with torch.cuda.stream(self._stream):
            self._step()
        main.wait_stream(self._stream)
        if self._calls == WARM_CALLS and self.compiled:
            graph = torch.cuda.CUDAGraph()
            with self._engine.clock.paused(), torch.cuda.graph(graph, stream=self._stream):
                self._step()
            self.graph = graph

    def _step(self) -> None:
        names, values = self._gradients()
        if scaler := self._engine.grad_scaler:
            scaler.step(self._optimizer)
            scaler.update()
        else:
            self._optimizer.step()
        if self._slow:
            torch._foreach_lerp_(self._slow, self._fast, self._target_rate)
        if not self._names:
            self._names, self._totals = names, torch.zeros_like(values)
        self._totals += values

    def _gradients(self) -> tuple[list[str], Tensor]:
        if self._compiled is not None:
            try:
                with torch.compiler.set_stance("fail_on_recompile" if self._calls else "default"):
                    return self._backward(self._compiled)
            except Exception as error:
                self._compiled, self.graph, reason = None, None, _why_not_compiled(error)
            result = self._backward(self._forward)  # a fault in the losses themselves is raised again here
            if self._engine.compile:
                notice(f"Training without compilation, which is slower: {reason}")
            self._engine.compile = False
            return result
        return self._backward(self._forward)

    def _backward(self, forward: Callable[[], tuple[Tensor, list[str], Tensor]]) -> tuple[list[str], Tensor]:
        self._optimizer.zero_grad()
        loss, names, values = forward()
        scaler = self._engine.grad_scaler
        (scaler.scale(loss) if scaler else loss).backward()
        return names, values

    def _forward(self) -> tuple[Tensor, list[str], Tensor]:
        # Autocast begins inside the compiled code, or it would round the fp32 layers' backward pass as well.
        dtype = self._engine.autocast
        with torch.autocast(self._engine.device.type, dtype, enabled=dtype is not None, cache_enabled=False):
            losses = self._losses()
        loss = torch.stack([value.float() for value in losses.values() if value.requires_grad]).sum()
        return loss, list(losses), torch.stack([value.detach().float() for value in losses.values()])


def _why_not_compiled(error: Exception) -> str:
    """One line: the cause, and where it is if the compiler says."""
    if "InvalidCxxCompiler" in str(error) or "Failed to find C compiler" in str(error):
        return "no working C++ compiler was found. Install one, such as g++."
    if "fail_on_recompile" in str(error):
        return "a part's Python state changes between updates. Keep such state in a tensor buffer."
    frames = getattr(error, "real_stack", None) or []
    place = f" ({frames[-1].filename}, line {frames[-1].lineno})" if frames else ""
    return first_line(error) + place
