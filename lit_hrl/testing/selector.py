"""The contract of a selector."""

from difflib import get_close_matches
from typing import Any

import torch

from lit_hrl.parts.objective import Lesson
from lit_hrl.parts.selector import Selector
from lit_hrl.testing.rig import ROWS, Rig, rigs


def check_selector(kind: type[Selector], **options: Any) -> None:
    """Check a selector's shapes, subgoal distances, gradients, numerics, independence of episodes and reloading."""
    for rig in rigs("selector", kind, options):
        _check_spelling(rig)
        outputs, high = _outputs(rig), rig.agent.high
        assert high is not None
        cure = "Reach the agent's parts through `tools`, or detach what they return."
        rig.check_moves_only("`losses`", outputs["`losses`"], [rig.part], cure)
        rig.check_moves_only("`policy_losses`", outputs["`policy_losses`"], [rig.part, high.head], cure)
        rig.check_in_use(_outputs)


def _check_spelling(rig: Rig) -> None:
    own = {name for name, value in vars(type(rig.part)).items() if callable(value)}
    defaults = [name for name in vars(Selector) if getattr(type(rig.part), name, None) is getattr(Selector, name, None)]
    for name in sorted(name for name in own - set(dir(Selector)) if not name.startswith("_")):
        for meant in get_close_matches(name, defaults, n=1, cutoff=0.9):
            raise rig.fault(f"the trainer never calls `{name}`. Rename it `{meant}`, or `_{name}` if it is a helper.")


def _outputs(rig: Rig) -> dict[str, Any]:
    selector, tools, high, segments = rig.part, rig.agent.tools, rig.agent.high, rig.transitions("high")
    assert high is not None
    outputs = {}
    if rig.offline:
        batch = rig.sampler(8 * ROWS)
        rig.expect_shape("The result of `steps`", steps := selector.steps(batch), 8 * ROWS)
        if steps.dtype != torch.long or (steps < 1).any():
            raise rig.fault("`steps` must be whole numbers of at least 1. End it with .long().clamp(min=1).")
        if (steps > batch.remaining).any():
            raise rig.fault("`steps` puts a subgoal past the episode's end. End it with .minimum(batch.remaining).")
        rig.expect_shape("The result of `advantage`", advantage := selector.advantage(segments, tools), ROWS)
        outputs = {"`steps`": steps, "`advantage`": advantage}

    condition = high.spec.condition(segments.state, segments.goal)
    lesson = Lesson(high.head, high.critic, condition, segments, lambda t: selector.advantage(t, tools))
    losses = {"`losses`": selector.losses(segments, tools), "`policy_losses`": selector.policy_losses(lesson, tools)}
    for what, named in losses.items():
        rig.expect_scalars(what, named)

    memory = selector.memory(ROWS)
    shapes = {name: rows.shape[1:] for name, rows in memory.items()}
    with torch.no_grad():
        chosen = selector.select(segments.state, segments.goal, tools, dict(memory))
    if not (isinstance(chosen, tuple) and len(chosen) == 2 and set(chosen[1]) == set(shapes)):
        raise rig.fault("`select` must return the subgoals, and a memory with the same names as `memory` gives.")
    rig.expect_shape("The subgoal from `select`", chosen[0], ROWS, high.spec.choice_size)
    for name, shape in shapes.items():
        rig.expect_shape(f"The memory {name}", chosen[1][name], ROWS, *shape)
    return outputs | losses | {"`select`": chosen[0]}
