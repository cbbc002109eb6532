"""Samples of a dataset that cover its rare places as well as its common ones.

A place is a cell of a grid over the goal columns. With many columns each row has a cell to itself, and these samples
are then uniform.
"""

import numpy as np

from lit_hrl.data.episodes import Episodes

MOST_ROWS = 2**20
FEW_VISITS = 20
"""A place with fewer rows than this counts for less, or its rows would be learned by heart."""


def _cells(places: np.ndarray, per_deviation: int) -> np.ndarray:
    """One number for each row's cell, since NumPy is slow to compare rows."""
    places = places - places.mean(0, dtype=float)
    cells = np.floor(per_deviation * places / np.maximum(places.std(0), 1e-12))
    return (cells * np.random.default_rng(0).random(places.shape[1])).sum(1)


def spread_states(episodes: Episodes, columns: tuple[int, ...], count: int) -> np.ndarray:
    """Up to `count` states, no two in one place."""
    states = episodes.observations[:: len(episodes.observations) // (32 * count) + 1]
    rows = np.sort(np.unique(_cells(states[:, columns], 32), return_index=True)[1])
    return np.array(states[rows[np.linspace(0, len(rows) - 1, min(count, len(rows))).astype(int)]])


def balanced_transitions(episodes: Episodes, columns: tuple[int, ...]) -> np.ndarray:
    """The numbers of transitions, with repeats, such that every place has about as many."""
    transitions = np.arange(0, episodes.transitions, episodes.transitions // MOST_ROWS + 1)
    rows = transitions + np.searchsorted(episodes.transitions_through, transitions, "right")
    cells = _cells(episodes.observations[rows[:, None], columns], 8)
    _, place, visits = np.unique(cells, return_inverse=True, return_counts=True)
    weight = 1 / np.maximum(visits, FEW_VISITS)[place]
    return np.random.default_rng(0).choice(transitions, MOST_ROWS, p=weight / weight.sum())
