"""What all plugins have in common."""

from typing import ClassVar

from torch import Tensor, nn

from lit_hrl.errors import UsageError


class Part(nn.Module):
    """A piece of an agent. Its parameters are trained, moved to the device and saved with the rest."""

    regimes: ClassVar[tuple[str, ...]] = ("offline", "online")
    """Where the part can be used. Anywhere else it is refused when the agent is built."""


def check_shape(what: str, result: Tensor, *shape: int) -> Tensor:
    """Refuse a part's result that would otherwise broadcast into something wrong."""
    if result.shape != shape:
        raise UsageError(f"{what} must have the shape {list(shape)}, not {list(result.shape)}.")
    return result
