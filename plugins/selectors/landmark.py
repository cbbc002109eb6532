"""HIGL's landmark guidance (Kim, Seo and Shin, 2021)."""

from typing import Any

import torch
from scipy.sparse.csgraph import floyd_warshall
from torch import Tensor
from torch.nn import functional as F

from lit_hrl import MLP, Episodes, LevelSpec, Tools, in_range

from ..coverage import farthest_points
from .adjacency import AdjacencySelector

CANDIDATES = 1000
NOVELTY_STEPS = 100
DETOUR = 1000.0
"""What an edge costs in addition when it is too long to trust."""


class LandmarkSelector(AdjacencySelector):
    """Plans over landmarks, and measures HRAC's penalty from a point a little way toward the first on the route.

    An edge's length is minus the low level's value of crossing it.

    Args:
        coverage: The landmarks that spread over the visited states.
        novelty: The landmarks that random network distillation finds least familiar.
        shift: How far toward the landmark the anchor moves, in the goal's units.
        longest_edge: Longer edges are not trusted.
        arrived: A landmark nearer than this is passed over for the next.
        plan_after: The environment steps before planning starts.
        replan_every: The environment steps between choices of landmarks.
    """

    states: Tensor
    routes: Tensor
    calls: Tensor
    planning: Tensor

    def __init__(
        self,
        spec: LevelSpec,
        coverage: int = 20,
        novelty: int = 20,
        shift: float = 2.0,
        longest_edge: float = 38.0,
        arrived: float = 10.0,
        plan_after: int = 60_000,
        replan_every: int = 5000,
        **kwargs: Any,
    ) -> None:
        super().__init__(spec, **kwargs)
        self.coverage, self.novelty, self.shift = coverage, novelty, shift
        self.longest_edge, self.arrived, self.plan_after = longest_edge, arrived, plan_after
        in_range("The selector's replan_every", replan_every, least=1)
        self.refit_calls, self.observe_every = max(1, self.observe_every // replan_every), replan_every
        self.teacher = MLP(spec.state_size, 128, [300, 300], activation="relu").requires_grad_(False)
        self.student = MLP(spec.state_size, 128, [300, 300], activation="relu")
        self.register_buffer("states", torch.zeros(coverage + novelty, spec.state_size))
        self.register_buffer("routes", torch.zeros(coverage + novelty, coverage + novelty))
        self.register_buffer("calls", torch.zeros((), dtype=torch.long))
        self.register_buffer("planning", torch.zeros(()))

    def _edges(self, states: Tensor, places: Tensor, tools: Tools) -> Tensor:
        """[S, P]: the cost of going straight from each state to each place."""
        length = -tools.value_across(states[:, None], places)
        return length.clamp(min=1e-3) + DETOUR * (length > self.longest_edge)

    def anchor(self, state: Tensor, goal: Tensor, tools: Tools) -> Tensor:
        here, places = self.spec.achieved(state), self.spec.achieved(self.states)
        first = self._edges(state, places, tools)  # [B, L]
        onward = (self.routes + self._edges(self.states, goal, tools).T[:, None]).amin(-1)  # [B, L]
        cost, best = torch.where(first < self.arrived, torch.inf, first + onward).min(-1)
        direct = -tools.value(state, goal)
        waypoint = torch.where((direct + DETOUR * (direct > self.longest_edge) <= cost)[:, None], goal, places[best])
        return here + self.planning * self.shift * F.normalize(waypoint - here, dim=-1)

    def observe(self, episodes: Episodes, tools: Tools) -> None:
        self.calls += 1
        if self.calls % self.refit_calls == 0:
            super().observe(episodes, tools)
        visited = torch.from_numpy(episodes.observations).to(self.states.device)
        recent = visited[-self.observe_every :]
        unfamiliar = self._surprise(recent).detach().argsort(descending=True)[: 10 * max(1, self.novelty)]
        self._familiarise(visited)
        if self.calls * self.observe_every < self.plan_after:
            return
        pools = (visited[torch.randint(len(visited), (CANDIDATES,))], self.coverage), (recent[unfamiliar], self.novelty)
        self.states.copy_(torch.cat([pool[farthest_points(self.spec.achieved(pool), n)] for pool, n in pools if n]))
        edges = self._edges(self.states, self.spec.achieved(self.states), tools)
        self.routes.copy_(torch.from_numpy(floyd_warshall(edges.cpu().double().numpy())))
        self.planning.fill_(1)

    def _surprise(self, states: Tensor) -> Tensor:
        return (self.student(states) - self.teacher(states)).square().mean(-1)

    def _familiarise(self, visited: Tensor) -> None:
        optimizer = torch.optim.Adam(self.student.parameters(), lr=1e-3)
        for _ in range(NOVELTY_STEPS):
            self._surprise(visited[torch.randint(len(visited), (128,))]).mean().backward()
            optimizer.step()
            optimizer.zero_grad()

    def landmarks(self) -> dict[str, Tensor]:
        return {"landmarks": self.spec.achieved(self.states)} if self.planning else {}
