"""Scores an agent by rollouts, with one forward pass for all the episodes in flight."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch
from torch import Tensor

from lit_hrl.agent import Agent
from lit_hrl.errors import in_range
from lit_hrl.randomness import seeded
from lit_hrl.tasks.task import Simulator

SHOWN = 5


@dataclass
class Evaluation:
    """How a run is scored.

    Args:
        episodes: Episodes for each of the task's goals, at the end of `fit` and in `test`.
        interim_episodes: The same, for the evaluations during training.
        every_steps: The steps between evaluations during training. With null, there are none.
        seed: The same seed gives the same score. By default, the run's seed.
        pictures: Draw TensorBoard's pictures at each evaluation of a run.
        anywhere: In one of OGBench's mazes, go between random free cells in place of its five goals.
    """

    episodes: int = 50
    interim_episodes: int = 10
    every_steps: int | None = None
    seed: int | None = None
    pictures: bool = True
    anywhere: bool = False

    def __post_init__(self) -> None:
        for name in ("episodes", "interim_episodes", "every_steps"):
            in_range(f"--evaluation.{name}", getattr(self, name), least=1)
        in_range("--evaluation.seed", self.seed, least=0, below=2**32)


@dataclass
class Rollout:
    """One scored episode of vector states, in the environment's units but for the subgoals."""

    case: str
    goal: Tensor
    states: list[Tensor] = field(default_factory=list)
    subgoals: list[Tensor] = field(default_factory=list)


class Evaluator:
    """Runs simulators side by side, each taking the next episode when its own ends, and keeps them for next time."""

    def __init__(self, simulator: Simulator) -> None:
        self.simulators = [simulator]
        self.rollouts: list[Rollout] = []
        """The first few episodes of the latest evaluation."""

    def __call__(self, agent: Agent, episodes: int, seed: int) -> dict[str, Any]:
        """Run `episodes` episodes of every case. Success is from 0 to 1."""
        cases = self.simulators[0].cases
        with seeded(seed, agent.scaler.mean.device):
            success, distance = self._roll_out(agent, len(cases), len(cases) * episodes, seed)
        return {
            "success": float(success.mean()),
            "per_task": {case: float(success[index :: len(cases)].mean()) for index, case in enumerate(cases)},
            "final_distance": None if np.isnan(distance).any() else float(distance.mean()),
            "episodes": len(success),
            "protocol": {"rule": self.simulators[0].protocol, "episodes_per_task": episodes, "seed": seed},
        }

    def _roll_out(self, agent: Agent, cases: int, total: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
        """Each episode's success, and its final distance from the goal. Episode i is of case i mod `cases`."""
        first, device, frame = self.simulators[0], agent.scaler.mean.device, agent.spec.frame
        count, dtype = min(total, first.in_flight), np.uint8 if frame else np.float32
        named = slice(None) if frame else [first.goal_columns.index(column) for column in agent.spec.goal_columns]
        self.simulators += [first.twin() for _ in range(count - len(self.simulators))]
        seeds = np.random.SeedSequence(seed).generate_state(total).tolist()
        success, distance = np.zeros(total), np.zeros(total)

        waiting = iter(range(count, total))
        running = list(enumerate(self.simulators[:count]))
        steps = [simulator.reset(episode % cases, seeds[episode]) for episode, simulator in running]
        memory = agent.memory(count)
        shown = {
            episode: Rollout(first.cases[episode % cases], torch.tensor(step.goal[named], dtype=torch.float32))
            for episode, step in enumerate(steps[: 0 if frame else SHOWN])
        }
        self.rollouts = list(shown.values())
        while running:
            states = torch.from_numpy(np.array([step.state for step in steps], dtype)).to(device)
            goals = torch.from_numpy(np.array([step.goal for step in steps], dtype)[:, named]).to(device)
            actions, memory = agent.act(states, goals, memory)
            for slot, (episode, _) in enumerate(running[:SHOWN]):
                if episode in shown:
                    shown[episode].states.append(states[slot])
                    shown[episode].subgoals.append(memory["subgoal"][slot])
            steps = [sim.step(action) for (_, sim), action in zip(running, actions.cpu().numpy(), strict=True)]
            ended = [step.done for step in steps]
            if not any(ended):
                continue

            kept = []
            for slot, ((episode, simulator), step) in enumerate(zip(running, steps, strict=True)):
                if step.done:
                    success[episode] = step.success
                    distance[episode] = simulator.distance(step)
                    if (following := next(waiting, None)) is None:
                        continue
                    running[slot] = following, simulator
                    steps[slot] = simulator.reset(following % cases, seeds[following])
                kept.append(slot)
            memory = agent.forget(memory, torch.tensor(ended, device=device))
            memory = {name: rows[kept] for name, rows in memory.items()}
            running, steps = [running[slot] for slot in kept], [steps[slot] for slot in kept]
        return success, distance
