"""Figures on held-out episodes that mean something without a simulator."""

import math

import torch
from torch import Tensor

from lit_hrl.agent import Agent
from lit_hrl.data.sampler import NEVER, Batch
from lit_hrl.training.offline_losses import high_segments, low_aim, offline_losses, subgoal_steps


def held_out_figures(agent: Agent, batches: list[Batch]) -> dict[str, float]:
    """The mean of each error and loss over the batches. A figure that they leave undefined is left out."""
    each = [_errors(agent, batch) | offline_losses(agent, batch) for batch in batches]
    means = {name: float(torch.stack([figures[name].float() for figures in each]).nanmean()) for name in each[0]}
    return {name: mean for name, mean in means.items() if not math.isnan(mean)}


def _errors(agent: Agent, batch: Batch) -> dict[str, Tensor]:
    steps = None if agent.selector is None else subgoal_steps(agent, batch)
    chosen = agent.low.head.sample(agent.low.spec.condition(batch.state, low_aim(agent, batch, steps)[1]), None, True)
    chosen, logged = (
        agent.scaler.restore_action(a.reshape(-1, agent.spec.action_size)) for a in (chosen, batch.action)
    )
    errors = {"action_error": (chosen != logged).float().mean() if agent.spec.discrete else _rms(chosen - logged)}

    if steps is not None:
        ahead = batch.goal.steps < NEVER  # the log says nothing about the way to a random goal
        taken = high_segments(agent, batch, torch.minimum(steps, batch.goal.steps), batch.goal).choice[ahead]
        proposed = agent.tools.propose(batch.state, batch.goal.state)[ahead]
        errors["subgoal_error"] = _rms(proposed - taken) / _rms(taken - taken.mean(0))
    if agent.low.critic is not None:
        goal = batch.value_goal
        ahead = (goal.steps > 0) & (goal.steps < NEVER)
        value = agent.low.critic.value(batch.state, goal.state)
        errors["value_rank"] = rank_correlation(-value[ahead], goal.steps[ahead])
    return errors


def _rms(values: Tensor) -> Tensor:
    return values.square().mean().sqrt()


def rank_correlation(first: Tensor, second: Tensor) -> Tensor:
    """Spearman's ρ. Equal values share their mean rank."""

    def centred_ranks(values: Tensor) -> Tensor:
        ordered = values.sort().values
        ranks = (torch.searchsorted(ordered, values) + torch.searchsorted(ordered, values, right=True)) / 2
        return ranks - ranks.mean()

    first, second = centred_ranks(first), centred_ranks(second)
    return first @ second / (first.norm() * second.norm())
