"""The contract of a critic."""

from typing import Any

from lit_hrl.parts.critic import Critic
from lit_hrl.testing.rig import ROWS, Rig, rigs


def check_critic(kind: type[Critic], **options: Any) -> None:
    """Check a critic's shapes, gradients, numerics and reloading."""
    for rig in rigs("critic", kind, options):
        losses, t = _outputs(rig)["`losses`"], rig.transitions("low")
        if not any(loss.requires_grad for loss in losses.values()):
            raise rig.fault("None of its `losses` carries a gradient, so it cannot learn. Do not detach them all.")
        rig.check_moves_only("`losses`", losses, [rig.part], "Compute its targets under torch.no_grad().")
        if rig.part.has_q:
            q = rig.part.q(t.state, t.goal, t.choice.requires_grad_())
            rig.check_moves_only("`q`", q, [], "A policy gradient would train Q upward: call it with frozen=True.")
            if not q.requires_grad:
                raise rig.fault("No gradient reaches the choice through `q`. Do not detach the choice.")
        rig.check_in_use(_outputs)


def _outputs(rig: Rig) -> dict[str, Any]:
    critic, t = rig.part, rig.transitions("low")
    rig.expect_scalars("`losses`", losses := critic.losses(t))
    outputs = {"`value`": critic.value(t.state, t.goal), "`value` of the target": critic.value(t.state, t.goal, True)}
    outputs |= {"`q`": critic.q(t.state, t.goal, t.choice)} if critic.has_q else {}
    for what, result in outputs.items():
        rig.expect_shape(f"The result of {what}", result, ROWS)
    stacked = critic.value(t.state.expand(2, -1, -1), t.goal.expand(2, -1, -1))
    rig.expect_shape("`value`, given two leading axes,", stacked, 2, ROWS)
    rig.expect_shape("The result of `advantage`", advantage := critic.advantage(t), ROWS)
    return outputs | {"`losses`": losses, "`advantage`": advantage}
