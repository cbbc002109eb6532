"""The interface of encoders for images."""

from abc import ABC, abstractmethod

import torch
from torch import Tensor
from torch.nn import functional as F

from lit_hrl.errors import UsageError, in_range
from lit_hrl.parts.encoder import Encoder
from lit_hrl.parts.spec import Spec

MARGIN = 3
"""The most pixels by which a crop moves a frame."""


class ImageEncoder(Encoder, ABC):
    """Turns each frame into a state, once. Every other part sees only that state, and every loss trains it.

    Args:
        crop: The share of training samples whose frames are cropped at random, all of one sample's alike.
    """

    regimes = ("offline",)
    mean: Tensor
    deviation: Tensor

    def __init__(self, spec: Spec, crop: float = 0.0) -> None:
        super().__init__(spec)
        if spec.frame is None:
            raise UsageError(f"{type(self).__name__} is for images, and these states are vectors. Use PlainEncoder.")
        self.frame, self.crop = spec.frame, in_range("The encoder's crop", crop, least=0, most=1)
        self.register_buffer("mean", torch.zeros(self.frame))
        self.register_buffer("deviation", torch.ones(()))

    def calibrate(self, states: Tensor) -> None:
        """Take out the mean frame. With it in, all frames start with nearly the same features, and TD keeps them so."""
        self.mean.copy_(states.float().mean(0))
        self.deviation.copy_((states - self.mean).std().clamp(min=1))

    @abstractmethod
    def features(self, images: Tensor) -> Tensor:
        """[B, channels, height, width], standardised, to [B, state]. One image must not affect another's."""

    def shifts(self, count: int, device: torch.device) -> Tensor | None:
        """[B, 2]: how far each sample's crop moves its frames."""
        if not self.crop:
            return None
        cropped = torch.rand(count, 1, device=device) < self.crop
        return cropped * torch.randint(-MARGIN, MARGIN + 1, (count, 2), device=device)

    def see(self, frames: Tensor, shifts: Tensor | None = None) -> Tensor:
        """[B, height, width, channels] in uint8 to [B, state]. A crop repeats the edge pixels."""
        if shifts is not None:
            rows, columns = (
                (torch.arange(size, device=frames.device) + shifts[:, axis, None]).clamp(0, size - 1)
                for axis, size in enumerate(self.frame[:2])
            )
            samples = torch.arange(len(frames), device=frames.device)
            frames = frames[samples[:, None, None], rows[:, :, None], columns[:, None]]
        features = self.features(((frames - self.mean) / self.deviation).permute(0, 3, 1, 2)).float()
        return F.layer_norm(features, features.shape[-1:])
