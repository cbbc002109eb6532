"""IMPALA's convolutional network (Espeholt et al., 2018)."""

from typing import Any

import torch
from torch import Tensor, nn

from lit_hrl import ImageEncoder, Spec, in_range


class Residual(nn.Sequential):
    def __init__(self, channels: int) -> None:
        convolutions = [nn.Conv2d(channels, channels, 3, padding=1) for _ in range(2)]
        super().__init__(nn.ReLU(), convolutions[0], nn.ReLU(), convolutions[1])

    def forward(self, x: Tensor) -> Tensor:
        return x + super().forward(x)


class ImpalaEncoder(ImageEncoder):
    """Stages of a convolution, a pooling that halves the image, and residual blocks.

    Args:
        channels: The channels of each stage.
        blocks: The residual blocks in each stage: 2 in IMPALA and HIQL, 1 in OGBench.
        patch: With a number, the first stage reads patches of that many pixels a side and does not pool. On a CPU
            that is many times faster.
    """

    def __init__(
        self,
        spec: Spec,
        channels: tuple[int, ...] = (16, 32, 32),
        blocks: int = 1,
        patch: int | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(spec, **kwargs)
        height, width, inputs = self.frame
        in_range("The encoder's patch", patch, least=1, most=min(height, width))
        layers: list[nn.Module] = []
        for outputs in channels:
            if patch and not layers:
                layers += [nn.Conv2d(inputs, outputs, patch, stride=patch)]
            else:
                layers += [nn.Conv2d(inputs, outputs, 3, padding=1), nn.MaxPool2d(3, stride=2, padding=1)]
            layers += [Residual(outputs) for _ in range(blocks)]
            inputs = outputs
        self.stages = nn.Sequential(*layers, nn.ReLU())
        self.projection = nn.Linear(self.stages(torch.zeros(self.frame[2], height, width)).numel(), spec.state_size)

    def features(self, images: Tensor) -> Tensor:
        return self.projection(self.stages(images).permute(0, 2, 3, 1).flatten(1))
