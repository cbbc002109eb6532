"""Steps a batch of environments with an agent, and keeps what happened for both levels."""

from collections import defaultdict
from typing import Any

import gymnasium
import numpy as np
import torch
from torch import Tensor

from lit_hrl.agent import Agent
from lit_hrl.data.episodes import Episodes
from lit_hrl.data.layout import Layout
from lit_hrl.online.replay import Replay
from lit_hrl.tasks.goal_env import make_env, succeeded
from lit_hrl.tasks.task import Task


class Experience:
    """The environments and the two replays. Online, states are not standardised, and actions are stored within ±1.

    `steps` holds single steps. `segments` holds each stretch during which one subgoal was pursued.
    """

    def __init__(self, agent: Agent, task: Task, layout: Layout, envs: int, capacity: int) -> None:
        self._agent, self._layout, self._device = agent, layout, agent.scaler.mean.device
        self.envs: list[gymnasium.Env] = [make_env(task) for _ in range(envs)]
        state, goal, action = (agent.spec.state_size,), (agent.spec.goal_size,), (agent.spec.action_size,)
        subgoal, interval = (agent.space.size,), agent.interval
        shared = {"state": state, "goal": goal, "subgoal": subgoal, "reward": (), "terminal": ()}
        shared |= {"next_state": state, "next_goal": goal}
        self.steps = Replay(capacity, shared | {"action": action, "episode": ()}, self._device)
        path = {"states": (interval, *state), "actions": (interval, *action), "length": ()}
        self.segments = Replay(capacity if agent.high else 1, shared | path, self._device)
        self._open = {name: np.zeros((envs, *shape), np.float32) for name, shape in self.segments.shapes.items()}
        self.episodes_started = 0
        self._statistics: dict[str, list[float]] = defaultdict(list)

    def start(self, seed: int) -> None:
        """Begin an episode in every environment."""
        count = len(self.envs)
        seeds = np.random.SeedSequence([seed, self.episodes_started]).generate_state(count).tolist()
        self._state, self._goal = self._unpack([env.reset(seed=s)[0] for env, s in zip(self.envs, seeds, strict=True)])
        self._episode = self.episodes_started + np.arange(count)
        self.episodes_started += count
        self._memory = self._agent.memory(count)
        self._return, self._success = np.zeros(count), np.zeros(count, bool)

    def _unpack(self, observations: list[Any]) -> tuple[np.ndarray, np.ndarray]:
        states = np.array([self._layout.state(observation) for observation in observations], np.float32)
        return states, np.array([observation["desired_goal"] for observation in observations], np.float32)

    def _tensor(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(self._device)

    def step(self, random: bool, explore: float = 1.0) -> None:
        """One step of every environment. With `random`, actions are uniform and ignore the subgoal."""
        agent, state, goal = self._agent, self._state, self._goal
        action, self._memory = agent.act(self._tensor(state), self._tensor(goal), self._memory, explore)
        if random:
            action = agent.scaler.restore_action(2 * torch.rand_like(action) - 1)
        scaled = agent.scaler.action(action).cpu().numpy()
        results = [env.step(row) for env, row in zip(self.envs, action.cpu().numpy(), strict=True)]
        observations, reward, terminated, truncated, infos = zip(*results, strict=True)
        next_state, next_goal = self._unpack(list(observations))
        step = {
            "state": state,
            "goal": goal,
            "subgoal": self._memory["subgoal"].cpu().numpy(),
            "action": scaled,
            "reward": np.array(reward),
            "terminal": np.array(terminated),  # a time-out is no terminal: its value is bootstrapped
            "next_state": next_state,
            "next_goal": next_goal,
            "episode": self._episode,
        }
        self.steps.add(**step)
        ended = step["terminal"] | np.array(truncated)
        if agent.high is not None:
            self._extend_segments(step, ended)
        self._return += step["reward"]
        self._success |= [succeeded(info) for info in infos]
        self._state, self._goal = next_state, next_goal
        if ended.any():
            self._restart(ended)

    def _extend_segments(self, step: dict[str, np.ndarray], ended: np.ndarray) -> None:
        segments, envs = self._open, np.arange(len(self.envs))
        if (opening := segments["length"] == 0).any():
            for name in ("state", "goal", "subgoal"):
                segments[name][opening] = step[name][opening]
            for name, rows in self._memory.items():
                if name.startswith("selector/") and rows.ndim == 1:
                    self._statistics[name] += rows.cpu().numpy()[opening].tolist()
        index = segments["length"].astype(int)
        segments["states"][envs, index], segments["actions"][envs, index] = step["state"], step["action"]
        segments["reward"] += step["reward"]
        segments["length"] += 1

        if (closing := ended | (segments["length"] == self._agent.interval)).any():
            closed = {name: rows[closing] for name, rows in segments.items()}
            closed |= {name: step[name][closing] for name in ("next_state", "next_goal", "terminal")}
            self.segments.add(**closed)
            generated, reached = self.aimed_and_reached({name: torch.from_numpy(closed[name]) for name in closed})
            self._statistics["online/subgoal_gap"] += (generated - reached).norm(dim=-1).tolist()
            for field in segments.values():
                field[closing] = 0

    def _restart(self, ended: np.ndarray) -> None:
        self._statistics["online/return"] += self._return[ended].tolist()
        self._statistics["online/success"] += self._success[ended].tolist()
        self._return[ended], self._success[ended] = 0, False
        slots = np.flatnonzero(ended)
        self._state[slots], self._goal[slots] = self._unpack([self.envs[slot].reset()[0] for slot in slots])
        self._episode[slots] = self.episodes_started + np.arange(len(slots))
        self.episodes_started += len(slots)
        self._memory = self._agent.forget(self._memory, self._tensor(ended))

    def aimed_and_reached(self, segments: dict[str, Tensor]) -> tuple[Tensor, Tensor]:
        """In goal coordinates: where the segments' subgoals lay, and where the agent got to."""
        state, subgoal = segments["state"].to(self._device), segments["subgoal"].to(self._device)
        return self._agent.space.decode(state, subgoal).cpu(), self._agent.spec.achieved(segments["next_state"])

    def statistics(self) -> dict[str, float]:
        """Means since the last call, over training episodes and their subgoals."""
        means = {name: float(np.mean(values)) for name, values in self._statistics.items()}
        self._statistics.clear()
        return means

    def episodes(self) -> Episodes:
        """The step replay as trajectories, the unfinished and the partly overwritten ones included."""
        steps = {name: rows.numpy() for name, rows in self.steps.newest().items()}
        order = np.argsort(steps["episode"], kind="stable")
        after = np.flatnonzero(np.diff(steps["episode"][order], append=np.inf)) + 1
        states = np.insert(steps["state"][order], after, steps["next_state"][order[after - 1]], 0)
        return Episodes(states, np.insert(steps["action"][order], after, 0, 0), after + np.arange(len(after)))

    def state_dict(self) -> dict[str, Any]:
        return {"steps": self.steps.packed(), "segments": self.segments.packed(), "episodes": self.episodes_started}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self.steps.extend(state["steps"])
        self.segments.extend(state["segments"])
        self.episodes_started = state["episodes"]
