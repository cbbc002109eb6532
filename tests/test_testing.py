"""The built-in parts pass the public checks, and broken ones are told what to fix."""

import pytest
import torch

from lit_hrl import Critic, Head, Selector
from lit_hrl.config.registry import installed
from lit_hrl.testing import PluginFault, check_critic, check_head, check_selector
from lit_hrl_plugins.critics.iql import IQLCritic
from lit_hrl_plugins.heads.gaussian import GaussianHead

CHECKS = {Selector: check_selector, Head: check_head, Critic: check_critic}
QUICK = {"fit_steps": 2}
OPTIONS = {"AdjacencySelector": QUICK, "AdversarialSelector": QUICK, "LandmarkSelector": QUICK | {"plan_after": 0}}


@pytest.mark.parametrize("kind", [kind for entry in installed() if issubclass(kind := entry.load(), tuple(CHECKS))])
def test_a_built_in_part_passes(kind):
    (check,) = (check for base, check in CHECKS.items() if issubclass(kind, base))
    before = torch.get_rng_state()
    check(kind, **OPTIONS.get(kind.__name__, {}))
    assert torch.equal(torch.get_rng_state(), before)


class WrongShape(Selector):
    def advantage(self, segments, tools):
        return super().advantage(segments, tools)[:, None]


class PastTheEnd(Selector):
    def steps(self, batch):
        return torch.full_like(batch.remaining, 10)


class Leaking(Selector):
    def losses(self, segments, tools):
        return {"loss": tools._low.critic.value(segments.state, segments.goal).mean()}


class Forgetful(Selector):
    offset = 0.0

    def observe(self, episodes, tools):
        self.offset = float(episodes.observations.std())

    def select(self, state, goal, tools, memory):
        return tools.propose(state, goal) + self.offset, memory


class Mixing(Selector):
    def select(self, state, goal, tools, memory):
        return tools.propose(state - state.mean(0), goal), memory


class Remembering(Selector):
    previous = 0.0

    def select(self, state, goal, tools, memory):
        self.previous = 0.5 * self.previous + tools.propose(state, goal)
        return self.previous, memory


class Fragile(Selector):
    def advantage(self, segments, tools):
        nearly_one = torch.ones_like(segments.state[:, :1]) @ torch.tensor([[0.999]])  # bf16 rounds it to 1
        return (1 - nearly_one[:, 0]).log()


class Misspelt(Selector):
    def advantages(self, segments, tools):
        return segments.reward


class Unbounded(GaussianHead):
    def sample(self, condition, noise=None, deterministic=False):
        return self.mean(condition)


class Climbing(IQLCritic):
    def q(self, state, goal, choice):
        return self.q_network(torch.cat([state, goal, choice], -1)).amin(0)


@pytest.mark.parametrize(
    ("check", "kind", "fault"),
    [
        (check_selector, WrongShape, r"`advantage` has the wrong shape: \[32, 1\]"),
        (check_selector, PastTheEnd, "past the episode's end"),
        (check_selector, Leaking, "leaks from `losses` into the low critic"),
        (check_selector, Forgetful, "lost on reload"),
        (check_selector, Mixing, "in a batch affect each other"),
        (check_selector, Remembering, "not on the module"),
        (check_selector, Fragile, "`advantage` has NaNs or infinities under bf16"),
        (check_selector, Misspelt, "Rename it `advantage`"),
        (check_head, Unbounded, "leaves ±1"),
        (check_critic, Climbing, "train Q upward"),
    ],
)
def test_a_fault_is_named(check, kind, fault):
    with pytest.raises(PluginFault, match=fault):
        check(kind)
