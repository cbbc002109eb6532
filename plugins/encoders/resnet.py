"""torchvision's residual networks (He et al., 2016)."""

from functools import partial
from typing import Any, Literal

from torch import Tensor, nn
from torchvision.models import get_model

from lit_hrl import ImageEncoder, Spec


class ResNetEncoder(ImageEncoder):
    """A ResNet from random weights. It has GroupNorm, since BatchNorm would let a batch's episodes affect each other.

    Args:
        layers: Its depth.
    """

    def __init__(self, spec: Spec, layers: Literal[18, 34, 50] = 18, **kwargs: Any) -> None:
        super().__init__(spec, **kwargs)
        self.network = get_model(f"resnet{layers}", num_classes=spec.state_size, norm_layer=partial(nn.GroupNorm, 16))
        self.network.conv1 = nn.Conv2d(self.frame[2], 64, 7, stride=2, padding=3, bias=False)

    def features(self, images: Tensor) -> Tensor:
        return self.network(images)
