"""A task: a simulator, its goals, its dataset and its time scales."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np

from lit_hrl.errors import UsageError, in_range

NO_WALLS = np.zeros((0, 4))


class Step(NamedTuple):
    """What a simulator shows after a reset or an action."""

    state: np.ndarray
    goal: np.ndarray
    success: float = 0.0
    done: bool = False


class Simulator(ABC):
    """One environment behind its task's evaluation protocol."""

    cases: list[str]
    """The evaluation's fixed problems. Each gets the same number of episodes."""
    protocol: str
    """How episodes are scored, in words."""
    observation_shape: tuple[int, ...]
    goal_columns: tuple[int, ...]
    """The columns of a state that a goal names. With images there are none: the goal is an image."""
    discrete = False
    walls = NO_WALLS
    """[N, 4]: left, bottom, width and height, in the first two goal columns. They are only drawn."""
    in_flight = 125
    """How many are worth running side by side."""
    action_low: np.ndarray
    action_high: np.ndarray

    @abstractmethod
    def reset(self, case: int, seed: int) -> Step:
        """Start an episode. The same seed gives the same start and goal."""

    @abstractmethod
    def step(self, action: np.ndarray) -> Step:
        """Take an action. When the episode is done, `success` is its score, from 0 to 1."""

    @abstractmethod
    def twin(self) -> "Simulator":
        """Another of the same, to run an episode beside this one."""

    def distance(self, step: Step) -> float:
        """How far the goal still is, or NaN if that has no meaning."""
        return np.linalg.norm(step.state[list(self.goal_columns)] - step.goal).item() if self.goal_columns else np.nan

    def check_data(self, states: np.ndarray) -> None:
        """Refuse states that cannot have come from this simulator."""


@dataclass
class Task:
    """What is to be solved. With no dataset, environment or suite, a run trains but is not scored.

    Args:
        name: The task's name in results.
        family: The group of tasks it belongs to, for methods that keep settings per family.
        dataset: An OGBench dataset, such as pointmaze-medium-navigate-v0. It names the simulator too.
        env: The id of a goal-conditioned Gymnasium environment. "module:Id-v0" imports the module first.
        suite: The simulator, where it is neither OGBench's nor a plain Gymnasium environment.
        download: The address or Minari id of the official data, where that is not OGBench's.
        env_args: Keyword arguments for the environment.
        evaluation_options: For a Gymnasium environment, the options of `reset` during evaluation, such as a fixed goal.
        horizon: The natural subgoal distance, in steps.
        discount: The discount per step offline, and per high-level decision online.
        subgoal_range: How far an online subgoal may reach, in the goal's units. By default, as far as goals lie.
        state_size: Only this many leading columns of the data are the state.
        teleports: The state can jump without an episode ending.
        traits: What the data is like, for the presets' `when` sections. It is filled in once the data has been read.
    """

    name: str | None = None
    family: str | None = None
    dataset: str | None = None
    env: str | None = None
    suite: Literal["robotics", "kitchen", "minigrid"] | None = None
    download: str | None = None
    env_args: dict[str, Any] = field(default_factory=dict)
    evaluation_options: dict[str, Any] = field(default_factory=dict)
    horizon: int = 25
    discount: float = 0.99
    subgoal_range: float | None = None
    state_size: int | None = None
    teleports: bool = False
    traits: list[Literal["images", "discrete"]] = field(default_factory=list)

    def __post_init__(self) -> None:
        if self.dataset and self.env:
            raise UsageError("The task has both a dataset and an env, so two simulators. Keep one of them.")
        in_range("--task.horizon", self.horizon, least=1)
        in_range("--task.discount", self.discount, above=0, below=1)
        in_range("--task.subgoal_range", self.subgoal_range, above=0)
        in_range("--task.state_size", self.state_size, least=1)
        self.name = self.name or self.env or self.dataset or self.suite

    @property
    def scored(self) -> bool:
        return bool(self.dataset or self.env or self.suite)

    def simulator(self, anywhere: bool = False) -> Simulator:
        if anywhere and "maze" not in (self.dataset or ""):
            raise UsageError(f"{self.name} is not one of OGBench's mazes. Drop -c anywhere.")
        # Imported here, since training on a file and loading a policy need no simulator.
        if self.dataset:
            from lit_hrl.tasks.ogbench import AnywhereSimulator, OGBenchSimulator

            return (AnywhereSimulator if anywhere else OGBenchSimulator)(self.dataset, **self.env_args)
        if self.suite == "kitchen":
            from lit_hrl.tasks.kitchen import KitchenSimulator

            return KitchenSimulator(**self.env_args)
        if self.suite == "minigrid":
            from lit_hrl.tasks.minigrid import MinigridSimulator

            return MinigridSimulator(**self.env_args)
        from lit_hrl.tasks.goal_env import GoalSimulator

        return GoalSimulator(self)
