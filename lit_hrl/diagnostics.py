"""Where an agent's subgoals lay, and whether it got there."""

import torch
from torch import Tensor

from lit_hrl.agent import Agent
from lit_hrl.evaluation import Rollout

CANDIDATES = 1024
MOST_SUBGOALS = 40
NEAR = 0.3
"""A subgoal is reached on coming within this share of its first distance, within two horizons."""


@torch.no_grad()
def subgoal_places(agent: Agent, rollout: Rollout, known: Tensor | None) -> tuple[Tensor, Tensor, Tensor]:
    """In scaled goal coordinates: the path, some of its steps, and where their subgoals lay.

    A code stands for the one of the `known` scaled states that has the nearest code.
    """
    states = agent.scaler.state(torch.stack(rollout.states).to(agent.scaler.mean.device))
    spacing = agent.spec.horizon * (1 + len(states) // (agent.spec.horizon * MOST_SUBGOALS))
    steps, path = torch.arange(0, len(states) if agent.high else 0, spacing), agent.spec.achieved(states)
    starts, subgoals = states[steps], torch.stack(rollout.subgoals).to(states.device)[steps]
    if agent.high is None:
        return path, steps, path[steps]
    if agent.space.decodes:
        return path, steps, agent.space.decode(starts, subgoals)
    assert known is not None
    places = agent.spec.achieved(known[:: len(known) // CANDIDATES + 1])
    codes = (agent.space.encode(start.expand(len(places), -1), places) for start in starts)
    return (
        path,
        steps,
        torch.stack([places[(c - z).norm(dim=-1).argmin()] for c, z in zip(codes, subgoals, strict=True)]),
    )


def reach_figures(agent: Agent, rollouts: list[Rollout]) -> dict[str, float]:
    """The share of subgoals that were reached. A code tells a direction, and too little about how far."""
    reached, window = [], 2 * agent.spec.horizon
    for rollout in rollouts if agent.space.decodes else []:
        path, steps, places = subgoal_places(agent, rollout, None)
        for step, place in zip(steps.tolist(), places, strict=True):
            gaps = (path[step : step + window + 1] - place).norm(dim=-1)
            if len(gaps) > window or gaps.min() <= NEAR * gaps[0]:  # one that the episode's end cut short is no miss
                reached.append(float(gaps.min() <= NEAR * gaps[0]))
    return {"explain/subgoals_reached": sum(reached) / len(reached)} if reached else {}
