"""The contract of a head."""

from typing import Any

import torch

from lit_hrl.parts.head import Head
from lit_hrl.testing.rig import ACTION, ROWS, Rig, rigs


def check_head(kind: type[Head], **options: Any) -> None:
    """Check a head's shapes, bounds, gradients, numerics, independence of episodes and reloading."""
    for rig in rigs("head", kind, options):
        for what, result in _outputs(rig).items():
            if not result.requires_grad:
                raise rig.fault(f"{what} carries no gradient, so the head cannot learn from it. Do not detach it.")
        if rig.part.sample(1000 * torch.randn(ROWS, rig.agent.low.spec.condition_size)).abs().max() > 1 + 1e-6:
            raise rig.fault("`sample` leaves ±1 although `self.bounded` is set. Clamp or squash it.")
        rig.check_in_use(_outputs)


def _outputs(rig: Rig) -> dict[str, Any]:
    head, t = rig.part, rig.transitions("low")
    condition = rig.agent.low.spec.condition(t.state, t.goal)
    rig.expect_shape("The result of `loss`", loss := head.loss(condition, t.choice), ROWS)
    rig.expect_shape("The result of `sample`", sample := head.sample(condition, deterministic=True), ROWS, ACTION)
    rig.expect_shape("`sample`, given two leading axes,", head.sample(condition.expand(2, -1, -1)), 2, ROWS, ACTION)
    return {"`loss`": loss, "`sample`": sample}
