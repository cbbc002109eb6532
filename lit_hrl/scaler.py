"""Between the environment's units and the agent's."""

import numpy as np
import torch
from torch import Tensor, nn

from lit_hrl.parts.spec import Spec


class Scaler(nn.Module):
    """Standardises states and goals, and maps actions onto ±1 or one-hot. It is saved with the weights."""

    mean: Tensor
    deviation: Tensor
    action_low: Tensor
    action_high: Tensor
    action_labels: Tensor

    def __init__(self, spec: Spec) -> None:
        super().__init__()
        self.spec = spec
        self.register_buffer("mean", torch.zeros(spec.state_size))
        self.register_buffer("deviation", torch.ones(spec.state_size))
        self.register_buffer("action_low", -torch.ones(spec.action_size))
        self.register_buffer("action_high", torch.ones(spec.action_size))
        self.register_buffer("action_labels", torch.arange(spec.action_size * spec.discrete))

    def fit_states(self, states: np.ndarray) -> None:
        """Take the statistics of [N, state] rows. A column that never changes is only centred."""
        rows = torch.from_numpy(states)
        mean = sum(chunk.double().sum(0) for chunk in rows.split(65536)) / len(rows)
        variance = sum(((chunk.double() - mean) ** 2).sum(0) for chunk in rows.split(65536)) / len(rows)
        self.mean.copy_(torch.as_tensor(mean))
        deviation = torch.as_tensor(variance).sqrt().float()
        self.deviation.copy_(torch.where(deviation > 1e-6 * self.mean.abs() + 1e-12, deviation, 1.0))

    def bound_actions(self, low: np.ndarray, high: np.ndarray) -> None:
        self.action_low.copy_(torch.tensor(low))
        self.action_high.copy_(torch.tensor(high))

    def state(self, state: Tensor) -> Tensor:
        return (state - self.mean) / self.deviation

    def goal(self, goal: Tensor) -> Tensor:
        return (goal - self.spec.achieved(self.mean)) / self.spec.achieved(self.deviation)

    def restore_goal(self, goal: Tensor) -> Tensor:
        return goal * self.spec.achieved(self.deviation) + self.spec.achieved(self.mean)

    def action(self, action: Tensor) -> Tensor:
        if self.spec.discrete:
            return (action[..., None] == self.action_labels).float()
        span = self.action_high - self.action_low
        return (2 * action - self.action_low - self.action_high) / torch.where(span > 0, span, 1.0)

    def restore_action(self, action: Tensor) -> Tensor:
        """An action in the environment's units and bounds."""
        if self.spec.discrete:
            return self.action_labels[action.argmax(-1)]
        return torch.lerp(self.action_low, self.action_high, (action.clamp(-1, 1) + 1) / 2)
