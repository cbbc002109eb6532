"""HRAC's adjacency constraint (Zhang et al., 2020)."""

import numpy as np
import torch
from torch import Tensor

from lit_hrl import MLP, Episodes, Lesson, LevelSpec, Losses, Selector, Tools, in_range

NEAR, FAR = 1.0, 1.2
"""Adjacent places are embedded within NEAR of each other, and all others beyond FAR."""
FIT_BATCH = 256


class AdjacencySelector(Selector):
    """Penalises subgoals that the agent has never been seen to reach in the time it is given.

    Args:
        weight: The penalty's weight.
        resolution: The grid on which places count as the same, as a share of the subgoal range.
        reach: The share of a subgoal's time within which two places count as adjacent.
        refit_every: The environment steps between fits of the embedding. There is no penalty before the first.
        fit_steps: The gradient steps in each fit.
    """

    regimes = ("online",)
    fitted: Tensor

    def __init__(
        self,
        spec: LevelSpec,
        weight: float = 20.0,
        resolution: float = 0.1,
        refit_every: int = 50_000,
        fit_steps: int = 2000,
        reach: float = 1.0,
    ) -> None:
        super().__init__(spec)
        self.weight, self.fit_steps = weight, fit_steps
        self.reach_steps = max(1, round(in_range("The selector's reach", reach, above=0) * spec.horizon))
        self.observe_every = in_range("The selector's refit_every", refit_every, least=1)
        self.cell = in_range("The selector's resolution", resolution, above=0) * spec.subgoal_range
        self.embedding = MLP(spec.goal_size, 32, [128] * 3, activation="relu")
        self.register_buffer("fitted", torch.zeros(()))

    def distance(self, first: Tensor, second: Tensor, frozen: bool) -> Tensor:
        embedded = self.embedding(torch.stack([first, second]) / self.cell, frozen=frozen)
        return torch.pairwise_distance(embedded[0], embedded[1])

    def anchor(self, state: Tensor, goal: Tensor, tools: Tools) -> Tensor:
        """The place that subgoals must be adjacent to."""
        return self.spec.achieved(state)

    def policy_losses(self, lesson: Lesson, tools: Tools) -> Losses:
        """weight * max(‖ψ(anchor) - ψ(g)‖ - margin, 0)"""
        t = lesson.transitions
        aimed = self.spec.space.decode(t.state, lesson.proposal())
        excess = self.distance(self.anchor(t.state, t.goal, tools), aimed, frozen=True) - (NEAR + FAR) / 2
        return {"adjacency_loss": self.weight * self.fitted * excess.relu().mean()}

    def observe(self, episodes: Episodes, tools: Tools) -> None:
        """Fit the embedding to which cells were ever within reach of each other."""
        cells, adjacent = self._adjacency(episodes)
        optimizer = torch.optim.Adam(self.embedding.parameters(), lr=1e-3)
        for _ in range(self.fit_steps):
            # Pairs are numbered first * cells + second. Few of all pairs are adjacent, so half are drawn from those.
            known = adjacent[torch.randint(len(adjacent), (FIT_BATCH // 2,))]
            pairs = torch.cat([known, torch.randint(len(cells) ** 2, (FIT_BATCH // 2,))])
            near = adjacent[torch.searchsorted(adjacent, pairs).clamp(max=len(adjacent) - 1)] == pairs
            distance = self.distance(cells[pairs // len(cells)], cells[pairs % len(cells)], frozen=False)
            torch.where(near.to(distance.device), distance - NEAR, FAR - distance).relu().mean().backward()
            optimizer.step()
            optimizer.zero_grad()
        self.fitted.fill_(1)

    def _adjacency(self, episodes: Episodes) -> tuple[Tensor, Tensor]:
        """The visited cells' centres, and the sorted numbers of the adjacent pairs."""
        places = episodes.observations[:, list(self.spec.goal_columns)]
        cells, cell = np.unique(np.round(places / self.cell), axis=0, return_inverse=True)
        rows = np.arange(len(cell))
        end = episodes.ends[np.searchsorted(episodes.ends, rows)]
        later = cell[np.minimum(rows + np.arange(self.reach_steps + 1)[:, None], end)]
        pairs = np.union1d(cell * len(cells) + later, later * len(cells) + cell)
        return torch.from_numpy(cells * self.cell).float().to(self.fitted.device), torch.from_numpy(pairs)
