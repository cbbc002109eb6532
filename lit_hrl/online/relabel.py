"""HIRO's off-policy correction (Nachum et al., 2018, Eq. 5)."""

import torch
from torch import Tensor

from lit_hrl.agent import Agent

SPREAD = 0.5
"""The deviation of random candidates, as a share of the subgoal range."""


@torch.no_grad()
def relabel(agent: Agent, segments: dict[str, Tensor], draws: int) -> Tensor:
    """For each stored segment, the subgoal under which today's low level best explains its actions.

    The candidates are the stored subgoal, the one that was reached, and `draws` more around the latter.
    """
    space, low, start = agent.space, agent.low, segments["state"]
    reached = space.encode(start, agent.spec.achieved(segments["next_state"]))
    nearby = reached + SPREAD * torch.randn(draws, *reached.shape, device=reached.device)
    candidates = space.project(torch.cat([segments["subgoal"][None], reached[None], nearby]))  # [C, B, subgoal]

    states = segments["states"]  # [B, k, state]
    taken = torch.arange(states.shape[1], device=start.device) < segments["length"][:, None]

    def error(candidate: Tensor) -> Tensor:
        subgoals = space.advance(candidate[:, None], start[:, None], states).expand(*states.shape[:-1], -1)
        actions = low.head.sample(low.spec.condition(states, subgoals), deterministic=True)
        return (((actions - segments["actions"]) ** 2).sum(-1) * taken).sum(-1)

    # One candidate at a time, so that the activations stay in the processor's cache.
    best, least = candidates[0], error(candidates[0])
    for candidate in candidates[1:]:
        found = error(candidate)
        best, least = torch.where((found < least)[:, None], candidate, best), least.minimum(found)
    return best
