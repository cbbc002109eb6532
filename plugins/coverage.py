"""Landmarks that spread over the data, for the parts that plan."""

import torch
from torch import Tensor


def farthest_points(points: Tensor, count: int) -> Tensor:
    """The indices of `count` points, each as far as possible from those before it."""
    chosen, gap = [], torch.full_like(points[:, 0], torch.inf)
    for _ in range(count):
        chosen.append(gap.argmax())
        gap = torch.minimum(gap, (points - points[chosen[-1]]).norm(dim=-1))
    return torch.stack(chosen)
