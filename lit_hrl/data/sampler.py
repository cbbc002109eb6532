"""Draws transitions and goals on the training device. It knows episodes and offsets, and no method."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from lit_hrl.data.episodes import Episodes
from lit_hrl.data.places import balanced_transitions
from lit_hrl.errors import UsageError
from lit_hrl.parts.encoder import Encoder
from lit_hrl.parts.image_encoder import ImageEncoder
from lit_hrl.scaler import Scaler
from lit_hrl.transitions import Transitions

NEVER = 2**40
"""The distance to a goal that does not lie ahead in the episode."""


@dataclass(frozen=True)
class GoalMix:
    """Where goals come from. Those left over are later states of the same episode.

    Args:
        value_current: The share of the critic's goals that are the current state.
        value_random: The share of the critic's goals that are random states of the dataset.
        policy_random: The share of the policies' goals that are random states of the dataset.
        balance: Draw states from every place alike, however seldom the data visits it.
    """

    value_current: float = 0.2
    value_random: float = 0.3
    policy_random: float = 0.0
    balance: bool = False

    def __post_init__(self) -> None:
        shares = (self.value_current, self.value_random, self.policy_random)
        if min(shares) < 0 or max(self.value_current + self.value_random, self.policy_random) > 1:
            raise UsageError("The shares in --model.goals must be at least 0, and add up to at most 1.")


@dataclass
class Goals:
    """One goal for each row of a batch."""

    state: Tensor
    """[B, goal]: the columns of a state that a goal names."""
    steps: Tensor
    """[B]: how far ahead in the episode it lies, or NEVER."""


@dataclass
class Batch:
    """B places in the dataset, each with a step after it. Everything is in the agent's scaled units."""

    state: Tensor
    """[B, state]"""
    action: Tensor
    """[B, action], or with chunks [B, chunk * action]. Past the episode's end, its last action repeats."""
    remaining: Tensor
    """[B]: the steps left in the episode, at least one."""
    goal: Goals
    """For the policies: uniform over the rest of the episode, or random."""
    value_goal: Goals
    """For the critics: the current state, a geometric distance ahead, or random."""
    ahead: Callable[[Tensor], Tensor]
    """[B] steps to the [B, state] that far ahead. It stops at the episode's end."""
    discount: float

    def segments(self, steps: Tensor, goal: Goals) -> Transitions:
        """The next `steps` steps as one decision. Reward is -1 a step until the goal, which is absorbing."""
        steps = torch.minimum(steps, self.remaining).clamp(min=1)
        log_discount = math.log(self.discount)
        reward = torch.expm1(log_discount * torch.minimum(steps, goal.steps)) / (1 - self.discount)  # -Σ γ^i
        discount = torch.exp(log_discount * steps) * (steps <= goal.steps)
        return Transitions(self.state, goal.state, self.action, reward, discount, self.ahead(steps), goal.state)


class Sampler(nn.Module):
    """Holds a dataset without copying it, and keeps nothing else that grows with its rows."""

    observations: Tensor
    actions: Tensor
    ends: Tensor
    transitions_through: Tensor
    balanced: Tensor

    def __init__(
        self,
        episodes: Episodes,
        scaler: Scaler,
        goals: GoalMix,
        discount: float,
        encoder: Encoder | None = None,
        chunk: int = 1,
    ) -> None:
        super().__init__()
        self.scaler, self.goals, self.discount, self.chunk = scaler, goals, discount, chunk
        self.encoder = encoder if isinstance(encoder, ImageEncoder) else None
        self.transitions = episodes.transitions
        arrays = {name: getattr(episodes, name) for name in ("observations", "actions", "ends", "transitions_through")}
        if goals.balance:
            if episodes.images:
                raise UsageError("Images have no places to balance. Set --model.goals.balance false.")
            arrays["balanced"] = balanced_transitions(episodes, scaler.spec.goal_columns)
        for name, array in arrays.items():
            self.register_buffer(name, torch.from_numpy(array), persistent=False)

    def _draw(self, size: int) -> tuple[Tensor, Tensor]:
        """Rows that have a step after them, and their episodes."""
        if self.goals.balance:
            transition = self.balanced[torch.randint(len(self.balanced), (size,), device=self.ends.device)]
        else:
            transition = torch.randint(self.transitions, (size,), device=self.ends.device)
        episode = torch.searchsorted(self.transitions_through, transition, right=True)
        return transition + episode, episode  # each earlier episode has one row more than it has transitions

    def forward(self, size: int, crop: bool = True) -> Batch:
        device, mix = self.ends.device, self.goals
        row, episode = self._draw(size)
        end = self.ends[episode]

        shifts = self.encoder.shifts(size, device) if self.encoder and crop else None

        def states(rows: Tensor) -> Tensor:
            seen = self.observations[rows]
            return self.encoder.see(seen, shifts) if self.encoder else self.scaler.state(seen)

        def goals(goal_row: Tensor) -> Goals:
            lies_ahead = (row <= goal_row) & (goal_row <= end)
            return Goals(self.scaler.spec.achieved(states(goal_row)), torch.where(lies_ahead, goal_row - row, NEVER))

        anywhere = torch.randint(len(self.observations), (2, size), device=device)
        value_kind, value_distance, policy_kind, policy_distance = torch.rand(4, size, device=device)

        geometric = 1 + (torch.log1p(-value_distance) / math.log(self.discount)).long()
        value_row = torch.where(value_kind < mix.value_random, anywhere[0], torch.minimum(row + geometric, end))
        value_row = torch.where(1 - value_kind <= mix.value_current, row, value_row)

        uniform = 1 + (policy_distance * (end - row)).long()
        policy_row = torch.where(policy_kind < mix.policy_random, anywhere[1], torch.minimum(row + uniform, end))

        acted = torch.minimum(row[:, None] + torch.arange(self.chunk, device=device), end[:, None] - 1)
        return Batch(
            state=states(row),
            action=self.scaler.action(self.actions[acted]).flatten(1),
            remaining=end - row,
            goal=goals(policy_row),
            value_goal=goals(value_row),
            ahead=lambda steps: states(torch.minimum(row + steps.clamp(min=0), end)),
            discount=self.discount,
        )
