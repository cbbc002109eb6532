"""The objective interface."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import ClassVar

import torch
from torch import Tensor

from lit_hrl.parts.critic import Critic
from lit_hrl.parts.head import Head
from lit_hrl.parts.part import Part, check_shape
from lit_hrl.transitions import Losses, Transitions


class Lesson:
    """What one level's head can learn from in one update. The costly pieces are computed only when asked for."""

    def __init__(
        self,
        head: Head,
        critic: Critic | None,
        condition: Tensor,
        transitions: Transitions,
        advantage: Callable[[Transitions], Tensor] | None,
    ) -> None:
        self.transitions = transitions
        self.condition = condition
        self._head, self._critic, self._advantage = head, critic, advantage
        self._proposal: Tensor | None = None

    def head_loss(self) -> Tensor:
        """[B]: the head's own loss on the choices in the data."""
        loss = self._head.loss(self.condition, self.transitions.choice)
        return check_shape("The head's loss", loss, len(self.condition))

    def advantage(self) -> Tensor:
        """[B]: the advantage of the choices in the data. It carries no gradient."""
        assert self._advantage is not None
        with torch.no_grad():
            return check_shape("The advantage", self._advantage(self.transitions), len(self.condition))

    def proposal(self) -> Tensor:
        """[B, choice]: what the head would choose now, with gradients. Every caller gets the same draw."""
        if self._proposal is None:
            self._proposal = self._head.sample(self.condition, deterministic=True)
        return self._proposal

    def q(self, choice: Tensor) -> Tensor:
        """[B]: the critic's Q of a choice. Its gradient reaches the choice, not the critic."""
        assert self._critic is not None
        return self._critic.q(self.transitions.state, self.transitions.goal, choice)


class Objective(Part, ABC):
    """How a head learns from a critic."""

    needs: ClassVar[tuple[str, ...]] = ()
    """Which of "advantage" and "q" the objective asks of a lesson. A level that lacks one is refused."""

    @abstractmethod
    def losses(self, lesson: Lesson) -> Losses:
        """The head's losses."""

    def weights(self, advantage: Tensor) -> Tensor:
        """[B]: how much each choice in the data counts. By default, all alike."""
        return torch.ones_like(advantage)

    def guidance(self, q: Tensor, discount: float) -> Tensor:
        """log f, from the Q of some choices. An objective that defines this has its head steered by it when acting."""
        raise NotImplementedError

    @property
    def guides(self) -> bool:
        return type(self).guidance is not Objective.guidance
