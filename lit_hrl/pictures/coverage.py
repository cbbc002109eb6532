"""Where a dataset has been."""

import numpy as np
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure

from lit_hrl.data.episodes import Episodes

MOST_POINTS = 1_000_000


def coverage_picture(episodes: Episodes, columns: list[int]) -> Figure:
    """How often each place in two state columns is visited, or with images a grid of frames."""
    figure = Figure(figsize=(6.5, 5.5), layout="constrained")
    rows = episodes.observations
    if episodes.images:
        for axes, row in zip(figure.subplots(5, 6).flat, np.linspace(0, len(rows) - 1, 30).astype(int), strict=True):
            axes.imshow(rows[row, ..., :3] if rows.shape[-1] >= 3 else rows[row, ..., 0])
            axes.set_axis_off()
        return figure
    points = rows[:: len(rows) // MOST_POINTS + 1, columns[:2]]
    points, axes = points[np.isfinite(points).all(1)], figure.subplots()
    names = [episodes.names("observations")[column] for column in columns[:2]]
    if len(names) == 1:
        axes.hist(points, bins=100)
    elif len(points):
        figure.colorbar(axes.hist2d(points[:, 0], points[:, 1], bins=100, norm=LogNorm())[3], label="visits")
    axes.set_xlabel(names[0], parse_math=False)
    axes.set_ylabel(names[1] if len(names) == 2 else "visits", parse_math=False)
    return figure
