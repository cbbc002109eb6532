import numpy as np
import pytest

from helpers import offline_agent, sampler
from lit_hrl import Episodes
from lit_hrl.data.places import spread_states


def lopsided():
    """9,000 rows at the origin, in episodes of 90, and then 100 at each of ten other places."""
    places = np.repeat([0, *range(10, 20)], [9000, *[100] * 10])
    states = np.float32([places, np.arange(len(places))]).T
    return Episodes(states, np.zeros_like(states), np.cumsum([90] * 100 + [100] * 10) - 1)


def test_the_stored_sample_has_every_place_once():
    assert spread_states(lopsided(), (0,), 400)[:, 0].tolist() == [0, *range(10, 20)]


@pytest.mark.parametrize(("balance", "share"), [(False, 0.9), (True, 1 / 11)])
def test_balanced_batches_visit_every_place_alike_and_never_start_at_an_episodes_end(balance, share):
    episodes = lopsided()
    batch = sampler(offline_agent(goal_columns=(0,)), episodes, balance=balance)(20_000)
    assert float((batch.state[:, 0] == 0).float().mean()) == pytest.approx(share, abs=0.01)
    assert not np.isin(batch.state[:, 1], episodes.ends).any()
