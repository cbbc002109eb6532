"""What all plugins have in common."""

from typing import ClassVar

from torch import nn


class Part(nn.Module):
    """A piece of an agent. Its parameters are trained, moved to the device and saved with the rest."""

    regimes: ClassVar[tuple[str, ...]] = ("offline", "online")
    """Where the part can be used. Anywhere else it is refused when the agent is built."""
