"""How large a run is."""

from dataclasses import dataclass

from lit_hrl.errors import UsageError, in_range


@dataclass
class Size:
    """Network sizes, learning rates and the online schedule. The size presets hold the values.

    Args:
        name: The size's name in results.
        width: Units in each hidden layer.
        depth: Hidden layers in each network.
        batch: Rows in each update.
        rate: Adam's learning rate for everything but the critics.
        critic_rate: The same for the critics. By default, equal to `rate`.
        target_rate: How far target networks move toward their sources in each update.
        decay: The last share of training, or of each stage, over which the rates fall to zero.
        envs: Online, the environments that step together. The number of updates does not depend on it.
        updates_per_step: Online, the low level's updates for each environment step.
        updates_per_subgoal: Online, the high level's updates for each subgoal.
        exploration: Online, multiplies the method's noise on subgoals, since a short run has less time to find its
            way. It falls to 1 over the third quarter, so that the run ends on data like its own behaviour.
        warmup: Online, the steps of random actions before the first update.
        replay: Online, the decisions that each level's replay holds.
    """

    name: str
    width: int
    depth: int
    batch: int
    rate: float
    target_rate: float
    critic_rate: float | None = None
    decay: float = 0.0
    envs: int = 16
    updates_per_step: float = 1.0
    updates_per_subgoal: float = 1.0
    exploration: float = 1.0
    warmup: int = 5000
    replay: int = 200_000

    def __post_init__(self) -> None:
        for name in (
            "width",
            "depth",
            "batch",
            "rate",
            "critic_rate",
            "envs",
            "updates_per_step",
            "updates_per_subgoal",
        ):
            in_range(f"--size.{name}", getattr(self, name), above=0)
        for name in ("exploration", "warmup"):
            in_range(f"--size.{name}", getattr(self, name), least=0)
        in_range("--size.target_rate", self.target_rate, above=0, most=1)
        in_range("--size.decay", self.decay, least=0, most=1)
        if self.replay < self.envs:
            raise UsageError("--size.replay must hold a step of every environment. Raise it, or lower --size.envs.")

    def exploration_factor(self, progress: float) -> float:
        return 1 + (self.exploration - 1) * min(1.0, max(0.0, 3 - 4 * progress))

    def rate_factor(self, progress: float) -> float:
        """The share of the learning rate that is left at a progress from 0 to 1."""
        return min(1.0, max(0.0, 1 - progress) / self.decay) if self.decay else 1.0
