"""Training from the agent's own experience."""

from collections.abc import Callable
from typing import Any

from torch import Tensor

from lit_hrl.agent import Agent
from lit_hrl.errors import UsageError, in_range, notice
from lit_hrl.evaluation import Rollout
from lit_hrl.online.experience import Experience
from lit_hrl.online.relabel import relabel
from lit_hrl.runs.checkpoint import KEY
from lit_hrl.tasks.goal_env import GoalSimulator
from lit_hrl.training.learner import Learner
from lit_hrl.training.shapes import Shapes
from lit_hrl.transitions import Losses, Transitions

PICTURED_SEGMENTS = 800


def task_transitions(rows: dict[str, Tensor], choice: Tensor, reward_scale: float, discount: float) -> Transitions:
    """Replayed rows, as the level that pursues the task's own goal sees them."""
    reward, continues = reward_scale * rows["reward"], discount * (1 - rows["terminal"])
    return Transitions(rows["state"], rows["goal"], choice, reward, continues, rows["next_state"], rows["next_goal"])


def low_transitions(agent: Agent, rows: dict[str, Tensor], reward_scale: float) -> Transitions:
    """Replayed steps, as the low level sees them: under a high level, its goal is the subgoal."""
    t = task_transitions(rows, rows["action"], reward_scale, agent.low.spec.discount)
    if agent.high is not None:
        t.goal = rows["subgoal"]
        t.reward = agent.space.reward(t.goal, t.state, t.next_state)
        t.next_goal = agent.space.advance(t.goal, t.state, t.next_state)
    return t


class Online(Learner):
    """An online method. A step is one step of one environment.

    Args:
        reward_scale: Multiplies the task's reward.
        relabel: Train the high level on the subgoals that best explain the stored actions, as HIRO does.
        relabel_draws: The random candidates for that.
    """

    regime = "online"

    def __init__(self, reward_scale: float = 0.1, relabel: bool = True, relabel_draws: int = 10, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.reward_scale = in_range("--model.reward_scale", reward_scale, above=0)
        self.relabel, self.relabel_draws = relabel, in_range("--model.relabel_draws", relabel_draws, least=0)
        self.updates_done = {"low": 0, "high": 0}
        self._stored_experience: dict[str, Any] | None = None

    def prepare(self) -> None:
        if self.task.env is None:
            raise UsageError(
                f"{self.name} trains online, and needs a task with an environment. Add one, such as -c point-u, "
                "or name your own with --task.env."
            )
        simulator = self.simulator
        assert isinstance(simulator, GoalSimulator)
        layout = self._layout = simulator.layout
        if self.built:
            self.check_testable()
            return
        sizes = simulator.observation_shape[0], len(simulator.action_low)
        self.build(Shapes(*sizes, layout.goal_columns, simulator.goal_reach, layout.prepend_goal))
        self.agent.scaler.bound_actions(simulator.action_low, simulator.action_high)
        self.provenance = {"source": "online", "fingerprint": None}

    def make_losses(self) -> list[Callable[[], Losses]]:
        agent, size = self.agent, self.size
        if 0 <= self.trainer.max_steps <= size.warmup:
            notice(
                f"Nothing will be learned: --trainer.max_steps ends within the {size.warmup} steps of --size.warmup."
            )
        experience = self.experience = Experience(agent, self.task, self._layout, size.envs, size.replay)
        if self._stored_experience is not None:
            experience.load_state_dict(self._stored_experience)
            self._stored_experience = None
        experience.start(self.seed)
        self._counted_to = dict.fromkeys(agent.levels(), self.steps_done)
        reward_scale, draws = self.reward_scale, self.relabel_draws if self.relabel else None

        def low() -> Losses:
            steps = low_transitions(agent, experience.steps.sample(size.batch), reward_scale)
            return {**agent.critic_losses("low", steps), **agent.low_losses(steps, steps.goal)}

        def high() -> Losses:
            assert agent.high is not None
            rows = experience.segments.sample(size.batch)
            subgoal = rows["subgoal"] if draws is None else relabel(agent, rows, draws)
            segments = task_transitions(rows, subgoal, reward_scale, agent.high.spec.discount)
            return {**agent.critic_losses("high", segments), **agent.high_losses(segments)}

        return [low] if agent.high is None else [low, high]

    def advance(self) -> None:
        size, selector, before = self.size, self.agent.selector, self.steps_done
        self.experience.step(random=before < size.warmup, explore=size.exploration_factor(self.progress()))
        self.steps_done += size.envs
        if before < size.warmup <= self.steps_done:
            self.agent.encoder.calibrate(self.experience.steps.newest()["state"].to(self.device))
        rate_factor = size.rate_factor(self.progress())
        for _ in self._due("low", size.updates_per_step):
            self.updates[0](rate_factor)
        if selector is None or not len(self.experience.segments):
            return
        if selector.observes and self.steps_done // selector.observe_every > before // selector.observe_every:
            selector.observe(self.experience.episodes(), self.agent.tools)
        for _ in self._due("high", size.updates_per_subgoal / self.agent.interval):
            self.updates[1](rate_factor)
            selector.after_step()

    def _due(self, level: str, per_step: float) -> range:
        """The updates that the steps since the last call have earned, however many environments took them."""

        def earned(steps: int) -> int:
            return int(max(0, steps - self.size.warmup) * per_step + 1e-6)

        due = range(earned(self._counted_to[level]), earned(self.steps_done))
        self._counted_to[level] = self.steps_done
        self.updates_done[level] += len(due)
        return due

    def gathered(self) -> dict[str, float]:
        counts = {f"online/{level}_updates": float(count) for level, count in self.updates_done.items()}
        return self.experience.statistics() | counts

    def pictures(self, rollouts: list[Rollout]) -> dict[str, Any]:
        from lit_hrl.pictures.online import subgoal_picture
        from lit_hrl.pictures.rollouts import rollout_picture

        agent, experience, walls = self.agent, self.experience, self.simulator.walls
        if agent.spec.goal_size < 2:
            return {}
        pictures = {"explain/rollouts": rollout_picture(agent, rollouts, None, walls)}
        if agent.selector is not None:
            generated, reached = experience.aimed_and_reached(experience.segments.newest(PICTURED_SEGMENTS))
            pictures["online/subgoals"] = subgoal_picture(generated, reached, agent.selector.landmarks(), walls)
        return pictures

    def on_save_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        super().on_save_checkpoint(checkpoint)
        checkpoint[KEY] |= {"experience": self.experience.state_dict(), "updates": dict(self.updates_done)}

    def on_load_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        super().on_load_checkpoint(checkpoint)
        self._stored_experience, self.updates_done = checkpoint[KEY]["experience"], checkpoint[KEY]["updates"]
