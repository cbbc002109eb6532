"""Which of a run's settings a later command may not change."""

from lit_hrl.config.tree import Tree, get
from lit_hrl.errors import UsageError

IN_THE_WEIGHTS = ("data.standardize", "data.holdout", "data.state", "data.goal", "model.goal", "data.action")
IN_THE_RUN = ("seed_everything", "task", "model", "data.fraction")
"""What a replay, an optimiser's state or the meaning of the run's score depends on."""
FREE = ("model.compile", "model.planner")
ADDED = {
    "model.goals.balance": False,
    "model.space.blind": False,
    "model.selector.reach": 1.0,
    **dict.fromkeys(("model.low.chunk", "model.high.chunk"), 1),
    **dict.fromkeys(("model.low.goal_noise", "model.high.goal_noise"), 0.0),
}
"""Options that the checkpoints and results of 0.1.0 lack, and the values that those runs had in effect."""


def refuse_changes(stored: Tree, asked: Tree, resuming: bool) -> None:
    for option in IN_THE_WEIGHTS + IN_THE_RUN * resuming:
        _compare(option, get(stored, *option.split(".")), get(asked, *option.split(".")))


def _compare(option: str, before: object, now: object) -> None:
    if isinstance(before, dict) and isinstance(now, dict):
        for key in before | now:
            name = f"{option}.{key}"
            _compare(name, before.get(key, ADDED.get(name)), now.get(key, ADDED.get(name)))
    elif before != now and not option.startswith(FREE):
        raise UsageError(
            f"This run was trained with --{option} {before}, which cannot become {now}. Leave it as it was, or start "
            "a new run. `lit-hrl test` scores a run on another task."
        )
