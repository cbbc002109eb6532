"""What the data or the simulator decides about an agent."""

from dataclasses import dataclass

from lit_hrl.errors import UsageError
from lit_hrl.tasks.task import Simulator


@dataclass(frozen=True)
class Shapes:
    """Stored, this rebuilds the agent without data or simulator."""

    state_size: int
    """With images, the number of features."""
    action_size: int
    """If discrete, the number of choices."""
    goal_columns: tuple[int, ...]
    subgoal_range: float = 1.0
    prepend_goal: bool = False
    frame: tuple[int, ...] | None = None
    discrete: bool = False

    def check_fits(self, simulator: Simulator, what: str, task: object) -> None:
        def words(observation: tuple[int, ...], actions: int, discrete: bool) -> str:
            seen = f"{observation[0]} state" if len(observation) == 1 else f"{' x '.join(map(str, observation))} image"
            return f"{seen} and {'discrete' if discrete else actions} action columns"

        own = words(self.frame or (self.state_size,), self.action_size, self.discrete)
        wanted = words(simulator.observation_shape, len(simulator.action_low), simulator.discrete)
        if own != wanted:
            raise UsageError(f"{what} has {own}, and {task} has {wanted}. Choose the task it belongs to.")
        if not (self.frame or set(self.goal_columns) <= set(simulator.goal_columns)):
            raise UsageError(
                f"The goals of {task} name only the state columns {list(simulator.goal_columns)}. "
                "Keep --data.goal within those."
            )
