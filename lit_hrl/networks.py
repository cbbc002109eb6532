"""The networks that every part builds on. Speed and mixed-precision care live here, so plugins inherit both."""

import copy
import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Literal

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from lit_hrl.errors import in_range

NORM_FLOOR = 1e-6


@dataclass(frozen=True)
class Architecture:
    """The form of a method's networks. Their width and depth belong to the size.

    Args:
        activation: The hidden layers' nonlinearity.
        residual: Add a skip connection around each hidden layer after the first.
        policy_layer_norm: Give heads LayerNorm too. Offline values always have it.
        scale_values: Map a value network's output from ±1 to the range of returns, which it then learns in
            far fewer updates.
    """

    activation: Literal["gelu", "relu"] = "gelu"
    residual: bool = False
    policy_layer_norm: bool = False
    scale_values: bool = False


def gelu(x: Tensor) -> Tensor:
    """GELU in its tanh form."""
    if torch.compiler.is_compiling():
        # The same function: one exponential compiles to far less CPU code than a tanh.
        return x * torch.sigmoid(2 * math.sqrt(2 / math.pi) * (x + 0.044715 * x * x * x))
    return F.gelu(x, approximate="tanh")


ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {"gelu": gelu, "relu": torch.relu}


def normalized(x: Tensor) -> Tensor:
    """LayerNorm, without its gain and shift."""
    if torch.compiler.is_compiling():
        # Both moments from one pass, as in Flax, so that they fuse with the activation before them.
        mean = x.mean(-1, keepdim=True)
        return (x - mean) * (((x * x).mean(-1, keepdim=True) - mean * mean).relu() + NORM_FLOOR).rsqrt()
    return F.layer_norm(x, x.shape[-1:], eps=NORM_FLOOR)


def narrow_product(x: Tensor, weight: Tensor) -> Tensor:
    """x @ weight for one or two outputs. Compiled, it is a sum, which fuses with the layer before it."""
    if torch.compiler.is_compiling():
        return torch.stack([(x * column[:, None]).sum(-1) for column in weight.unbind(-1)], -1)
    return x @ weight


def padded_product(x: Tensor, weight: Tensor) -> Tensor:
    """x @ weight. Compiled for a CPU, a few outputs are padded to 16, below which MKL's product is far slower."""
    if torch.compiler.is_compiling() and x.is_cpu and (outputs := weight.shape[-1]) < 16:
        return (x @ F.pad(weight, (0, 16 - outputs)))[..., :outputs]
    return x @ weight


def split_product(x: Tensor, weight: Tensor, dtype: torch.dtype) -> Tensor:
    """x @ weight at the speed of a 16-bit `dtype`, with x entering twice: a coarse part, and the remainder."""
    coarse = (x.detach().view(torch.int32) & -65536).view(torch.float32)  # the compiler would elide a cast and back
    return torch.cat([coarse, x - coarse], -1).to(dtype) @ torch.cat([weight, weight], -2).to(dtype)


class Layer(nn.Module):
    """The weights of one layer, with a leading axis for the members of an ensemble."""

    def __init__(self, members: int, inputs: int, outputs: int, layer_norm: bool, variance: float) -> None:
        super().__init__()
        bound = math.sqrt(6 * variance / (inputs + outputs))  # Glorot
        self.weight = nn.Parameter(torch.empty(members, inputs, outputs).uniform_(-bound, bound))
        self.bias = nn.Parameter(torch.zeros(members, 1, outputs))
        self.gain = nn.Parameter(torch.ones(members, 1, outputs)) if layer_norm else None
        self.shift = nn.Parameter(torch.zeros(members, 1, outputs)) if layer_norm else None


class MLP(nn.Module):
    """One multilayer perceptron, or several that run as one batched product.

    Under mixed precision the matrix products are rounded to 16 bits, but for two places where that would show. bf16
    cannot tell nearby positions apart, so the input keeps twice the digits. Nor can it tell -200 from -200.5, so an
    output of one or two numbers, as every value is, is computed in fp32.

    Args:
        inputs: The input's size.
        outputs: The output's size.
        hidden: The hidden layers' widths.
        members: With a number, the output gains a leading axis of that many independent networks.
        activation: "gelu" or "relu".
        layer_norm: Normalise after each activation.
        residual: Add skip connections between hidden layers, which then need equal widths.
        final_variance: Scales the last layer's initial variance.
    """

    def __init__(
        self,
        inputs: int,
        outputs: int,
        hidden: list[int],
        members: int | None = None,
        activation: str = "gelu",
        layer_norm: bool = False,
        residual: bool = False,
        final_variance: float = 1.0,
    ) -> None:
        super().__init__()
        self.members, self.residual, self.activation = members, residual, ACTIVATIONS[activation]
        count = in_range("The number of members", 1 if members is None else members, least=1)
        self.layers = nn.ModuleList(
            [Layer(count, *sizes, layer_norm, 1.0) for sizes in pairwise([inputs, *hidden])]
            + [Layer(count, hidden[-1], outputs, False, final_variance)]
        )

    def forward(self, x: Tensor, frozen: bool = False, first: bool = False) -> Tensor:
        """Map [..., inputs] to [..., outputs], or to [members, ..., outputs].

        Args:
            x: The input.
            frozen: Let gradients reach the input but not the weights, as a policy gradient needs of its critic.
            first: Run only an ensemble's first member.
        """
        device = x.device.type
        if not torch.is_autocast_enabled(device):
            return self._run(x, frozen, first, x.dtype)
        dtype = torch.get_autocast_dtype(device)
        with torch.autocast(device, enabled=False):
            return self._run(x.float(), frozen, first, dtype)

    def _run(self, x: Tensor, frozen: bool, first: bool, hidden_dtype: torch.dtype) -> Tensor:
        def use(parameter: Any) -> Tensor:
            parameter = parameter[:1] if first else parameter
            return parameter.detach() if frozen else parameter

        leading, last = x.shape[:-1], len(self.layers) - 1
        x = x.reshape(1, -1, x.shape[-1])
        for index, layer in enumerate(self.layers):
            weight = use(layer.weight)
            if weight.shape[-1] <= 2:
                y = narrow_product(x, weight)
            elif hidden_dtype == x.dtype:
                y = padded_product(x, weight)
            elif index == 0:
                y = split_product(x, weight, hidden_dtype)
            else:
                y = x.to(hidden_dtype) @ weight.to(hidden_dtype)
            y = y + use(layer.bias)
            if index < last:
                y = self.activation(y)
            if layer.gain is not None:
                y = normalized(y) * use(layer.gain) + use(layer.shift)
            x = x + y if self.residual and 0 < index < last else y
        x = x.reshape(-1, *leading, x.shape[-1])
        return x if self.members else x[0]


class ValueNetwork(nn.Module):
    """An ensemble of scalar networks: [..., inputs] to [members, ...], as `offset + scale * output`."""

    def __init__(self, network: MLP, offset: float, scale: float) -> None:
        super().__init__()
        self.network, self.offset, self.scale = network, offset, scale

    def forward(self, x: Tensor, frozen: bool = False, first: bool = False) -> Tensor:
        return self.offset + self.scale * self.network(x, frozen, first)[..., 0]


class Target(nn.Module):
    """A slow copy of a module. The trainer finds it and moves it toward its source after every update."""

    def __init__(self, source: nn.Module) -> None:
        super().__init__()
        self.copy: Any = copy.deepcopy(source).requires_grad_(False)
        self._source = (source,)  # in a tuple, so that it is not registered and saved a second time

    def forward(self, *inputs: Any, **options: Any) -> Any:
        return self.copy(*inputs, **options)

    def pairs(self) -> list[tuple[Tensor, Tensor]]:
        """Each slow parameter beside the one it follows."""
        return list(zip(self.copy.parameters(), self._source[0].parameters(), strict=True))
