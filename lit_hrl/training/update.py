"""One gradient step, made fast in one place: compiled, in mixed precision, and on a GPU replayed as a graph."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, field
from typing import Any

import torch
from torch import Tensor, nn

from lit_hrl.agent import Agent
from lit_hrl.errors import UsageError, first_line, notice
from lit_hrl.networks import Target
from lit_hrl.randomness import seeded
from lit_hrl.training.adam import FlatAdam, flatten
from lit_hrl.training.clock import Clock
from lit_hrl.training.program import NotCompilable, Program
from lit_hrl.training.size import Size
from lit_hrl.transitions import Losses


@dataclass
class Engine:
    """How updates are run. All of a run's updates share one."""

    agent: Agent
    size: Size
    device: torch.device
    autocast: torch.dtype | None
    grad_scaler: Any
    compile: bool
    clock: Clock
    ranks: int = 1
    bound: set[nn.Parameter] = field(default_factory=set)
    """The parameters that some update's optimiser holds."""
    warned: bool = False

    def warn(self, without: str, reason: object) -> None:
        if not self.warned:
            notice(f"Training without {without}, which is slower: {reason}")
        self.warned = True


class Update:
    """Draws a batch, minimises its losses by one Adam step, moves the targets, and keeps running totals.

    It trains whichever of the agent's parameters its losses reach, and moves the `Target` networks that follow them.
    Nothing here reads a number back from the device until `means` is called.

    Args:
        losses: Draws a batch and returns its losses.
        engine: How to run.
    """

    def __init__(self, losses: Callable[[], Losses], engine: Engine) -> None:
        self._losses, self.engine = losses, engine
        agent, size, device = engine.agent, engine.size, engine.device
        self._names, reached = self._rehearse()
        critics = set(nn.ModuleList(level.critic for level in agent.levels().values() if level.critic).parameters())
        groups = [
            ([parameter for parameter in reached if parameter not in critics], size.rate),
            ([parameter for parameter in reached if parameter in critics], size.critic_rate or size.rate),
        ]
        self.optimizer = FlatAdam([group for group in groups if group[0]], device)
        trained = set(reached)
        targets = [module for module in agent.modules() if isinstance(module, Target)]
        self._pairs = [(slow, fast) for target in targets for slow, fast in target.pairs() if fast in trained]

        self.program = Program(self.gradient, device) if engine.compile else None
        self.graph: torch.cuda.CUDAGraph | None = None
        self._capturable = device.type == "cuda" and engine.ranks == 1
        self.calls = self._unread = 0
        self._totals = torch.zeros(len(self._names), device=device)

    def _rehearse(self) -> tuple[list[str], list[nn.Parameter]]:
        """The losses' names and the parameters they reach, from a trial that leaves no trace."""
        agent = self.engine.agent
        buffers = {name: buffer.clone() for name, buffer in agent.named_buffers()}
        with seeded(0, self.engine.device):
            losses = self._losses()
        for name, loss in losses.items():
            if not isinstance(loss, Tensor) or loss.ndim != 0:
                raise UsageError(f"The loss {name} is not a scalar tensor. Take its mean over the batch.")
        parameters = [parameter for parameter in agent.parameters() if parameter.requires_grad]
        gradients = torch.autograd.grad(_total(losses), parameters, allow_unused=True)
        with torch.no_grad():
            for name, buffer in agent.named_buffers():
                buffer.copy_(buffers[name])
        return list(losses), [p for p, gradient in zip(parameters, gradients, strict=True) if gradient is not None]

    def start(self) -> None:
        """Call this on all of a run's updates before calling any: it moves the weights in memory."""
        self.optimizer.bind(self.engine.bound)
        self._slow, self._fast = ([pair[side].data for pair in self._pairs] for side in (0, 1))

    def __call__(self, rate_factor: float = 1.0) -> None:
        self.optimizer.scale_rates(rate_factor)
        if self.program is None or self.program.check_due(self.calls):
            with nullcontext() if self.calls else self.engine.clock.paused():  # the first call compiles
                self._step(self._checked_gradient)
        else:
            if self._capturable:
                self._capture(self.program)
            if self.graph is None:
                self._step(self.program.direct)
            else:
                self.graph.replay()
        self.calls += 1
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

    def _capture(self, program: Program) -> None:
        """Record the step as a CUDA graph, unless it involves the host, whose part a replay would skip."""
        self._capturable = False
        graph = torch.cuda.CUDAGraph()
        try:
            if program.uses_host:
                raise RuntimeError("a part makes or keeps a tensor on the CPU. Give it the batch's device.")
            with self.engine.clock.paused(), torch.cuda.graph(graph):
                self._step(program.direct)
            self.graph = graph
        except RuntimeError as error:
            self.engine.warn("a CUDA graph", first_line(error))

    def _step(self, gradient_and_losses: Callable[[], tuple[Tensor, Tensor]]) -> None:
        gradient, losses = gradient_and_losses()
        if self.engine.ranks > 1:
            torch.distributed.all_reduce(gradient.div_(self.engine.ranks))
        self.optimizer.apply(gradient, self.engine.grad_scaler)
        if self._pairs:
            torch._foreach_lerp_(self._slow, self._fast, self.engine.size.target_rate)
        self._totals += losses

    def _checked_gradient(self) -> tuple[Tensor, Tensor]:
        engine = self.engine
        scale = [engine.grad_scaler.scale(torch.ones((), device=engine.device))] if engine.grad_scaler else []
        if self.program is not None:
            try:
                return self.program.checked(*scale)
            except NotCompilable as reason:
                self.program = self.graph = None
                engine.warn("compilation", reason)
        return self.gradient(*scale)

    def gradient(self, scale: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """The flattened gradient and the losses of a fresh batch. This is what gets compiled."""
        # Autocast ends before the backward pass, which would otherwise round the fp32 layers' gradients.
        dtype = self.engine.autocast
        with torch.autocast(self.engine.device.type, dtype, enabled=dtype is not None, cache_enabled=False):
            losses = self._losses()
        total = _total(losses) if scale is None else scale * _total(losses)
        gradient = flatten(torch.autograd.grad(total, self.optimizer.parameters, materialize_grads=True))
        return gradient, torch.stack([losses[name].detach().float() for name in self._names])


def _total(losses: Losses) -> Tensor:
    return torch.stack([loss.float() for loss in losses.values() if loss.requires_grad]).sum()
