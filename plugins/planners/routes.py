"""Shortest routes between landmarks, from estimated steps that can be trusted only when they are few."""

from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import shortest_path

STEEPNESS = 6
"""How fast an edge's cost grows past the trusted length. A smooth value makes a wall look like a modest gap."""
ONE_WAY = 1e4
"""In trusted lengths, what a move costs in addition if it cannot be undone. It is for when no other way leads on."""


class Routes(NamedTuple):
    """Both are indexed [from, to]."""

    aim: np.ndarray
    """The farthest landmark within reach on the route, or the next if none is."""
    cost: np.ndarray
    """It falls with every hop of the route, and is infinite if there is none."""


def find_routes(steps: np.ndarray, trusted: float, reach: float) -> Routes:
    """`steps` is [from, to]. Long edges are penalised and not cut, so that sparse data stays connected."""

    def cost(length: np.ndarray) -> np.ndarray:
        return length * (1 + (length / trusted) ** STEEPNESS) + 1e-6

    longer = np.maximum(steps, steps.T)
    one_way = np.where(steps <= reach, cost(steps) + ONE_WAY * trusted, np.inf)
    costs = np.minimum(np.where(longer <= 4 * reach, cost(longer), np.inf), one_way)
    # On the reversed graph, a landmark's predecessor is its next hop.
    total, hop = (table.T for table in shortest_path(costs.T, "D", return_predecessors=True))

    start, end = np.meshgrid(*map(np.arange, steps.shape), indexing="ij")
    at, aim, length, moving = start.copy(), start.copy(), np.zeros(steps.shape), np.nonzero(hop >= 0)
    while len(moving[0]):
        following = hop[at[moving], end[moving]]
        length[moving] += steps[at[moving], following]
        aim[moving] = np.where((length[moving] <= reach) | (at[moving] == start[moving]), following, aim[moving])
        at[moving] = following
        moving = tuple(index[following != end[moving]] for index in moving)
    return Routes(aim, total)
