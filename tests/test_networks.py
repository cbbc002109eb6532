import pytest
import torch

from helpers import make_spec
from lit_hrl import MLP
from lit_hrl.networks import Architecture


def test_an_ensembles_members_are_plain_networks_of_their_own():
    network, x = MLP(3, 4, [8], members=2, activation="relu"), torch.randn(5, 6, 3)
    first, last = network.layers
    for member in range(2):
        expected = (x @ first.weight[member] + first.bias[member]).relu() @ last.weight[member] + last.bias[member]
        torch.testing.assert_close(network(x)[member], expected)
    torch.testing.assert_close(network(x, first=True), network(x)[:1])


@pytest.mark.parametrize("scaled", [False, True])
def test_values_near_the_lowest_return_keep_their_resolution_under_bf16(scaled):
    value = make_spec(discount=0.995, width=128, architecture=Architecture(scale_values=scaled)).value_network(4, 1)
    value.network.layers[-1].weight.data /= value.scale
    value.network.layers[-1].bias.data.fill_((-200 - value.offset) / value.scale)
    x = torch.randn(1000, 4)
    with torch.autocast("cpu", torch.bfloat16):
        mixed = value(x)
    assert mixed.dtype == torch.float32 and mixed.mean() < -195
    assert (mixed - value(x)).abs().max() < 0.05  # bf16's own spacing here is 1


def test_nearby_positions_stay_apart_under_bf16():
    network, x = MLP(1, 1, [512]), torch.linspace(39.9, 40.1, 50)[:, None]
    network.layers[-1].weight.data.abs_()  # so that the output has a clear slope
    assert len(x.bfloat16().unique()) == 1
    with torch.autocast("cpu", torch.bfloat16):
        mixed = network(x)
    assert torch.corrcoef(torch.cat([mixed, network(x)], 1).T)[0, 1] > 0.9
