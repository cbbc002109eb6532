"""A problem that cloning cannot solve, since most of the data takes the long way to half of the goals.

The world is a ring of eight cells, the border of a 3 x 3 grid. In 85% of episodes the walker goes clockwise.
"""

from pathlib import Path

import numpy as np
import pytest

from helpers import fit
from lit_hrl import load_policy

RING = np.array([(0, 0), (0, 1), (0, 2), (1, 2), (2, 2), (2, 1), (2, 0), (1, 0)], np.float32)
SIZE = ["--size.width=32", "--size.depth=2", "--size.batch=128", "--size.rate=1e-2", "--size.target_rate=0.2"]
METHOD = """
task: {horizon: 2, discount: 0.9}
trainer: {max_steps: 500}
model:
  space: StateSpace
  network: {scale_values: true}
"""


def success(*words):
    """The share of goals, two cells either way from each start, that are reached in at most four moves."""
    rng = np.random.default_rng(0)
    ways = np.repeat(np.where(rng.random((200, 1)) < 0.85, 1, -1), 60, axis=1)
    cells = (rng.integers(8, size=(200, 1)) + ways.cumsum(1)) % 8
    actions = RING[(cells + ways) % 8] - RING[cells]
    terminals = np.arange(cells.size) % 60 == 59
    np.savez("ring.npz", observations=RING[cells.ravel()], actions=actions.reshape(-1, 2), terminals=terminals)
    Path("method.yaml").write_text(METHOD)
    policy = load_policy(fit("run", *words, "-c", "laptop", "-c", "method.yaml", "--data.source=ring.npz", *SIZE))

    cell = np.tile(np.arange(8), 20)
    goal, reached = (cell + np.repeat([2, -2], 80)) % 8, np.zeros(160, bool)
    for _ in range(4):
        action = policy.act(RING[cell], RING[goal])
        fits = [((RING[(cell + way) % 8] - RING[cell]) * action).sum(1) for way in (1, -1)]
        cell = (cell + np.where(fits[0] > fits[1], 1, -1)) % 8
        reached |= cell == goal
    return reached.mean()


@pytest.mark.parametrize("head", ["GaussianHead", "DiffusionHead"])
@pytest.mark.parametrize("selector", ["FixedSelector", "PORSelector", "ElasticSelector", "GPMixSelector"])
def test_each_selector_with_each_head_takes_the_short_way(selector, head):
    heads = [f"--model.{level}.head={head}" for level in ("high", "low")]
    assert success("-c", "hiql", f"--model.selector={selector}", *heads) >= 0.9


def test_cloning_follows_the_crowd():
    assert success("-c", "hgcbc") <= 0.6
