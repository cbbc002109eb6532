"""A landmark graph from the learned value, after Test-Time Graph Search (arXiv 2510.07257)."""

import math

import torch
from torch import Tensor

from lit_hrl import LevelSpec, Memory, Planner, Tools, in_range

from ..coverage import farthest_points
from .routes import find_routes

NEIGHBOURS = 12
PAIRS_AT_ONCE = 4096
MOST_SKIPS = 2


class GraphPlanner(Planner):
    """Follows the shortest route over dataset states.

    Each episode keeps the landmark that it is at, and looks only among that one's neighbours for the next. It searches
    all of them only when it starts, gets a new goal, or finds itself far from those. A noisy value can miss an
    arrival, so an episode that gets no further tries the next waypoint, then the one after, then the selector.

    Args:
        landmarks: How many dataset states the graph has.
        reach: How far ahead a waypoint lies, as a share of the task's horizon.
        trust: The longest edge that costs about its length, in usual gaps between neighbouring landmarks.
        blend: A waypoint is the mean of this many landmarks around it, which keeps a wide body off the walls.
    """

    states: Tensor
    waypoints: Tensor
    neighbours: Tensor
    aim: Tensor
    cost: Tensor

    def __init__(
        self, spec: LevelSpec, landmarks: int = 600, reach: float = 0.6, trust: float = 2.0, blend: int = 1
    ) -> None:
        super().__init__(spec)
        self.count = in_range("The planner's landmarks", landmarks, least=2, most=4096)
        self.reach = in_range("The planner's reach", reach, above=0) * spec.horizon
        self.trust = in_range("The planner's trust", trust, above=0)
        self.blend = in_range("The planner's blend", blend, least=1)

    def steps(self, states: Tensor, targets: Tensor, tools: Tools) -> Tensor:
        """d = log(1 + (1 - γ) V) / log γ, between states and goals that broadcast against each other."""
        value = tools.value_across(states, targets)
        return (1 + (1 - self.spec.discount) * value).clamp(1e-4, 1.0).log() / math.log(self.spec.discount)

    def _to_landmarks(self, states: Tensor, tools: Tools) -> Tensor:
        """[N, landmarks]"""
        places, rows = self.spec.achieved(self.states), max(1, PAIRS_AT_ONCE // len(self.states))
        return torch.cat([self.steps(part[:, None], places, tools) for part in states.split(rows)])

    def prepare(self, states: Tensor, tools: Tools) -> None:
        chosen = farthest_points(self.spec.achieved(states), self.count).unique()
        self.register_buffer("states", states[chosen], persistent=False)
        steps = self._to_landmarks(self.states, tools).fill_diagonal_(-1)  # so that each is its own nearest
        nearest = torch.maximum(steps, steps.T).sort(stable=True)
        gap = float(nearest.values[:, 1:4].median().clamp(min=1))
        self.near = max(self.reach, self.trust * gap)
        routes = find_routes(steps.relu().cpu().double().numpy(), self.trust * gap, self.near)
        tables = {
            "neighbours": nearest.indices[:, :NEIGHBOURS].clone(),
            "waypoints": self.spec.achieved(self.states)[nearest.indices[:, : self.blend]].mean(1),
            "aim": torch.from_numpy(routes.aim).to(steps.device),
            "cost": torch.from_numpy(routes.cost).to(steps),
        }
        for name, table in tables.items():
            self.register_buffer(name, table, persistent=False)

    def memory(self, episodes: int) -> Memory:
        unknown, zero = torch.full((episodes,), -1), torch.zeros(episodes)
        goal = torch.zeros(episodes, self.spec.goal_size)
        return {"at": unknown, "exit": unknown, "goal": goal, "least": zero, "stalled": zero}

    def guide(self, state: Tensor, goal: Tensor, tools: Tools, memory: Memory) -> tuple[Tensor, Tensor, Memory]:
        at, exit, gap, lost = self._locate(state, goal, tools, memory)
        cost = self.cost[at, exit]
        afresh = lost | (cost < memory["least"]) | (memory["stalled"] + 1 >= (MOST_SKIPS + 2) * self.near)
        least, stalled = torch.where(afresh, cost, memory["least"]), (memory["stalled"] + 1) * ~afresh
        aim, helps = self.aim[at, exit], (cost < torch.inf) & (gap <= 2 * self.near)
        if torch.compiler.is_exporting() or stalled.max() >= self.near:
            skips = stalled // self.near
            helps &= skips <= MOST_SKIPS
            for skip in range(MOST_SKIPS):
                aim = torch.where(skips > skip, self.aim[aim, exit], aim)
        waypoint = torch.where((aim == exit)[:, None], goal, self.waypoints[aim])
        return waypoint, helps, {"at": at, "exit": exit, "goal": goal.clone(), "least": least, "stalled": stalled}

    def _locate(self, state: Tensor, goal: Tensor, tools: Tools, memory: Memory) -> tuple[Tensor, ...]:
        """The landmarks nearest the state and the goal, the steps to the first, and whether all were searched."""
        places, candidates, exit = self.spec.achieved(self.states), self.neighbours[memory["at"]], memory["exit"]
        gap, nearest = self.steps(state[:, None], places[candidates], tools).min(-1)
        at = candidates.gather(1, nearest[:, None])[:, 0]
        lost = (exit < 0) | (goal != memory["goal"]).any(-1) | (gap > self.near)
        if torch.compiler.is_exporting() or lost.any():
            rows = slice(None) if torch.compiler.is_exporting() else lost
            found, ends, gaps = at.clone(), exit.clone(), gap.clone()
            gaps[rows], found[rows] = self._to_landmarks(state[rows], tools).min(-1)
            ends[rows] = self.steps(self.states, goal[rows, None], tools).argmin(-1)
            at, exit, gap = (torch.where(lost, new, old) for new, old in ((found, at), (ends, exit), (gaps, gap)))
        return at, exit, gap, lost
