"""The ground that maps are drawn on."""

from typing import Any

import numpy as np
from matplotlib.collections import PatchCollection
from matplotlib.patches import Rectangle
from torch import Tensor


def draw_walls(axes: Any, walls: np.ndarray) -> None:
    """`walls` is [N, 4]: left, bottom, width and height."""
    axes.add_collection(PatchCollection([Rectangle(wall[:2], *wall[2:]) for wall in walls], color="0.85", linewidth=0))
    axes.set_aspect("equal" if len(walls) else "auto")


def plane(points: Tensor) -> tuple[np.ndarray, np.ndarray]:
    """The x and y of [..., goal] points: their first two columns."""
    array = points.detach().cpu().numpy()
    return array[..., 0], array[..., 1]
