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

    states = segments["states"].expand(len(candidates), -1, -1, -1)  # [C, B, k, state]
    subgoals = space.advance(candidates[:, :, None], start[:, None], states).expand(*states.shape[:-1], -1)
    actions = low.head.sample(low.spec.condition(states, subgoals), deterministic=True)
    taken = torch.arange(states.shape[2], device=start.device) < segments["length"][:, None]
    error = (((actions - segments["actions"]) ** 2).sum(-1) * taken).sum(-1)
    return candidates.take_along_dim(error.argmin(0)[None, :, None], 0)[0]
