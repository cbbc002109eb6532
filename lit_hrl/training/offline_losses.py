"""Which goals, subgoals and stretches of a batch each offline loss learns from."""

from dataclasses import replace

import torch
from torch import Tensor

from lit_hrl.agent import Agent
from lit_hrl.data.sampler import Batch, Goals
from lit_hrl.transitions import Losses, Transitions


def subgoal_steps(agent: Agent, batch: Batch) -> Tensor:
    assert agent.selector is not None
    return torch.minimum(agent.selector.steps(batch), batch.remaining).clamp(min=1)


def high_segments(agent: Agent, batch: Batch, steps: Tensor, goal: Goals) -> Transitions:
    """As the high level sees them: its choice is the subgoal for the state where they end."""
    segments = batch.segments(steps, goal)
    return replace(segments, choice=agent.tools.encode(segments.state, agent.spec.achieved(segments.next_state)))


def low_aim(agent: Agent, batch: Batch, steps: Tensor | None) -> tuple[Goals, Tensor]:
    """The low level's goal, and what its head is told of it. A flat method has no `steps`."""
    if steps is None:
        return batch.goal, batch.goal.state
    target = Goals(agent.spec.achieved(batch.ahead(steps)), steps)
    encode = agent.space.encode if agent.space.taught_by_low else agent.tools.encode
    return target, encode(batch.state, target.state)


def offline_losses(agent: Agent, batch: Batch, values: bool = True, policies: bool = True, low: bool = True) -> Losses:
    """A batch's losses: those of the value stage, of the policy stage or of both, with or without the low level."""
    losses: Losses = {}
    steps = None if agent.selector is None else subgoal_steps(agent, batch)
    if values and low and agent.low.critic is not None:
        losses.update(agent.critic_losses("low", batch.segments(agent.low.critic.steps(batch), batch.value_goal)))
    if values and steps is not None:
        losses.update(agent.critic_losses("high", high_segments(agent, batch, steps, batch.value_goal)))
    if policies and low:
        target, aim = low_aim(agent, batch, steps)
        if agent.low.goal_noise:
            aim = aim + agent.low.goal_noise * torch.randn_like(aim)
        losses.update(agent.low_losses(batch.segments(torch.full_like(batch.remaining, agent.low.chunk), target), aim))
    if policies and steps is not None:
        segments = high_segments(agent, batch, torch.minimum(steps, batch.goal.steps), batch.goal)
        losses.update(agent.high_losses(segments))
    return losses
