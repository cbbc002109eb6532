"""A policy as a graph that runs without lit-hrl: `torch.export` or ONNX."""

import logging
import math
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.overrides import TorchFunctionMode

from lit_hrl.agent import Agent
from lit_hrl.errors import UsageError, first_line
from lit_hrl.extras import require
from lit_hrl.files import replacing

SUFFIXES = (".onnx", ".pt2")
NORMAL, UNIFORM = (torch.randn, torch.randn_like), (torch.rand, torch.rand_like)


class GivenNoise(TorchFunctionMode):
    """Serves torch's normal and uniform draws, in turn, from one vector of standard normal numbers.

    With no vector it only counts them.
    """

    def __init__(self, noise: Tensor | None = None) -> None:
        super().__init__()
        self.noise, self.used = noise, 0

    def __torch_function__(self, function: Callable[..., Any], _: Any, args: Any = (), kwargs: Any = None) -> Any:
        if function not in NORMAL + UNIFORM:
            return function(*args, **kwargs or {})
        shape = args[0].shape if isinstance(args[0], Tensor) else args if isinstance(args[0], int) else args[0]
        start, self.used = self.used, self.used + math.prod(shape)
        drawn = torch.zeros(shape) if self.noise is None else self.noise[start : self.used].reshape(shape)
        return drawn if function in NORMAL else (1 + torch.erf(drawn / math.sqrt(2))) / 2


class NoBooleanWhere(TorchFunctionMode):
    """onnxruntime cannot choose between booleans, so choose between their bytes."""

    def __torch_function__(self, function: Callable[..., Any], _: Any, args: Any = (), kwargs: Any = None) -> Any:
        if function is torch.where and all(getattr(value, "dtype", None) == torch.bool for value in args[1:] or [0]):
            return torch.where(args[0], args[1].byte(), args[2].byte()).bool()
        return function(*args, **kwargs or {})


class Step(nn.Module):
    """(observation, goal, noise, memory) to (action, memory). An episode starts from a memory of zeros."""

    def __init__(self, agent: Agent, episodes: int) -> None:
        super().__init__()
        self.agent = agent
        observation, goal, self._fresh = agent.blank_inputs(episodes)
        with GivenNoise() as counter:
            agent.act(observation, goal, self._fresh)
        self._widths = [rows[0].numel() for rows in self._fresh.values()]
        noise, memory = torch.zeros(max(1, counter.used)), torch.zeros(episodes, 1 + sum(self._widths))
        self.example = {"observation": observation, "goal": goal, "noise": noise, "memory": memory}

    def forward(self, observation: Tensor, goal: Tensor, noise: Tensor, memory: Tensor) -> tuple[Tensor, Tensor]:
        started, *columns = memory.split([1, *self._widths], 1)
        carried = {
            name: torch.where(started > 0, column, fresh.reshape(column.shape).float())
            .reshape(fresh.shape)
            .to(fresh.dtype)
            for (name, fresh), column in zip(self._fresh.items(), columns, strict=True)
        }
        with GivenNoise(noise), NoBooleanWhere():
            action, carried = self.agent.act(observation, goal, carried)
        columns = [carried[name].reshape(len(memory), -1).float() for name in self._fresh]
        # The noise joins in so that every graph has the same four inputs.
        return action, torch.cat([torch.ones_like(started) + 0 * noise[0], *columns], 1)


def export(agent: Agent, path: Path, episodes: int = 1) -> dict[str, Tensor]:
    """Write the graph for a batch of `episodes`, and return an example of each of its inputs."""
    if any(level.objective.guides for level in agent.levels().values()):
        raise UsageError("A guided policy takes gradients as it acts, and cannot be exported. Use load_policy.")
    if path.suffix == ".onnx":
        require("onnxscript", "export", "Writing ONNX")
    step = Step(agent, episodes).eval()
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    try:
        with warnings.catch_warnings(action="ignore"):
            program = torch.export.export(step, tuple(step.example.values()))
            if path.suffix == ".onnx":
                names = {"input_names": list(step.example), "output_names": ["action", "next_memory"]}
                onnx: Any = torch.onnx.export(program, **names, verbose=False)  # type: ignore[arg-type]
    except Exception as error:  # tracing fails in as many ways as Python can branch
        raise UsageError(
            f"This policy cannot be exported: {first_line(error)}\n"
            "Keep `select` and `sample` to tensor operations, with no branch on a tensor's value."
        ) from error
    with replacing(path) as file:
        file.write(onnx.model_proto.SerializeToString()) if path.suffix == ".onnx" else torch.export.save(program, file)
    return step.example
