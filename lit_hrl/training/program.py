"""A function of persistent tensors, compiled whole and then run without its Python."""

import logging
import operator
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from lit_hrl.errors import first_line

CHECK_EVERY = 64
"""One call in this many goes through the compiler's checks that the Python behind the program is unchanged."""
WARM_CALLS = 3
"""So do the first few, which catches state that changes on every call."""


class NotCompilable(Exception):
    """The message says why, in one line."""


class Program:
    """Compiles a function that returns two tensors, its backward pass included, into one graph.

    The function's inputs are weights and data that stay where they are. So once a few calls have seen the same
    tensors, the graph is called on them directly, which for a small model saves a fifth of the time.
    """

    def __init__(self, function: Callable[..., tuple[Tensor, Tensor]], device: torch.device) -> None:
        self._checked = torch.compile(function, backend=self._backend, fullgraph=True, dynamic=False)
        self._options: dict[str, Any] = {"cpp_wrapper": device.type == "cpu"}  # a GPU replays a CUDA graph instead
        self._graph: Callable[..., Any] | None = None
        self._inputs: tuple[Tensor, ...] = ()
        self.replayable = True
        """Whether every call so far has read the same tensors and left no result in Python."""
        self.uses_host = False
        """Whether any of the graph's tensors is on the CPU."""

    def _backend(self, graph: torch.fx.GraphModule, example: list[Any]) -> Callable[..., Any]:
        if self._graph is not None:
            raise NotCompilable("a part's Python state changes between updates. Keep it in a tensor buffer.")
        values = (node.meta.get("example_value") for node in graph.graph.nodes)
        self.uses_host = any(isinstance(value, Tensor) and value.is_cpu for value in values)
        logging.getLogger("torch.utils.cpp_extension").setLevel(logging.ERROR)  # it warns that there is no CUDA
        self._graph = compiled = torch._inductor.compile(graph, example, self._options)

        def run(*inputs: Tensor) -> Any:
            outputs = compiled(*inputs)
            self.replayable &= len(outputs) == 2 and all(map(operator.is_, inputs, self._inputs))
            self._inputs = inputs
            return outputs

        return run

    def check_due(self, call: int) -> bool:
        """Whether this call must go through `checked`."""
        return not self.replayable or call < WARM_CALLS or call % CHECK_EVERY == 0

    def checked(self, *arguments: Tensor) -> tuple[Tensor, Tensor]:
        """Call the function, compiling it the first time."""
        try:
            with torch._dynamo.config.patch(trace_autograd_ops=True):
                return self._checked(*arguments)
        except Exception as error:
            raise NotCompilable(_reason(error)) from error

    def direct(self) -> tuple[Tensor, Tensor]:
        """Run the graph on the tensors that the last checked call read."""
        assert self._graph is not None
        first, second = self._graph(*self._inputs)
        return first, second


def _reason(error: Exception) -> str:
    if isinstance(inner := getattr(error, "inner_exception", None), NotCompilable):
        return str(inner)
    if "InvalidCxxCompiler" in str(error) or "Failed to find C compiler" in str(error):
        return "no working C++ compiler was found. Install one, such as g++."
    frames = getattr(error, "real_stack", None) or []
    place = f" ({frames[-1].filename}, line {frames[-1].lineno})" if frames else ""
    return first_line(error) + place
