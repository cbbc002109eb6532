"""Policy-guided offline RL (Xu et al., 2022), made goal-conditioned."""

from lit_hrl import LevelSpec

from .fixed import FixedSelector


class PORSelector(FixedSelector):
    """The subgoal is the next state."""

    regimes = ("offline",)

    def __init__(self, spec: LevelSpec) -> None:
        super().__init__(spec, distance=1)
