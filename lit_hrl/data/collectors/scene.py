"""Scene data from the scripted oracles of the `ogbench` package, with the settings of OGBench's own datasets."""

from functools import cache
from importlib import import_module
from typing import Any

import numpy as np
import torch
from joblib import Parallel, delayed
from tqdm import tqdm

from lit_hrl.data.collectors import Recipe
from lit_hrl.tasks.ogbench import make_env
from lit_hrl.tasks.task import Task

ROWS = 1001
THINGS = ("cube", "button", "drawer", "window")
RANDOM_ACTIONS = 0.1
NOISE = 0.1
NOISE_BY_JOINT = np.array([1, 1, 1, 3, 10])


def recipe(task: Task) -> Recipe:
    def record(count: int, rng: np.random.Generator) -> dict[str, np.ndarray]:
        seeds, workers = rng.integers(2**32, size=count).tolist(), min(count // 4, torch.get_num_threads())
        # Unlike multiprocessing's, these workers do not run the user's script again.
        made = Parallel(max(1, workers), return_as="generator")(delayed(_episode)(task.dataset, s) for s in seeds)
        episodes = list(tqdm(made, "Collecting", count, unit="episode", leave=False, disable=None))
        return {name: np.stack([episode[name] for episode in episodes]) for name in episodes[0]}

    return Recipe(1000, record)


@cache
def _scene(dataset: str) -> tuple[Any, dict[str, Any]]:
    """The simulator, and an oracle for each thing in it. Play follows plans, and noisy closes the loop."""
    env = make_env(dataset, terminate_at_goal=False, mode="data_collection", max_episode_steps=ROWS)
    style = "plan" if "play" in dataset else "markov"

    def oracle(thing: str) -> Any:
        module = import_module(f"ogbench.manipspace.oracles.{style}.{thing}_{style}")
        options = {"noise": NOISE, "noise_smoothing": 0.5} if style == "plan" else {"min_norm": 0.4}
        options |= {"max_step": 100} if (style, thing) == ("markov", "cube") else {}
        return getattr(module, f"{thing.title()}{style.title()}Oracle")(env=env, **options)

    return env, {thing: oracle(thing) for thing in THINGS}


def _episode(dataset: str, seed: int) -> dict[str, np.ndarray]:
    rng = np.random.default_rng(seed)
    while True:
        episode = _attempt(*_scene(dataset), "noisy" in dataset, rng)
        _, y, z = episode["qpos"][:, 14:17].T
        in_drawer = (z >= 0.06) & (z <= 0.08)
        if not ((y >= 0.29) | ((y <= -0.3) & ~in_drawer)).any():  # OGBench keeps the cube in the camera's view
            return episode


def _attempt(env: Any, oracles: dict[str, Any], noisy: bool, rng: np.random.Generator) -> dict[str, Any]:
    np.random.seed(seed := int(rng.integers(2**32)))  # the oracles draw from the global generator
    state, info = env.reset(seed=seed)
    (oracle := oracles[info["privileged/target_task"]]).reset(state, info)
    deviation, steps = noisy * rng.uniform(0, NOISE) * NOISE_BY_JOINT, []
    for _ in range(ROWS):
        if noisy and rng.random() < RANDOM_ACTIONS:
            action = rng.uniform(-1, 1, len(deviation))
        else:
            action = np.clip(rng.normal(oracle.select_action(state, info), deviation), -1, 1)
        following, *_, info = env.step(action)
        steps.append((state, action, info["prev_qpos"], info["prev_qvel"], info["prev_button_states"]))
        state = following
        if oracle.done:
            seen, target = env.unwrapped.set_new_target(p_stack=0.5)
            (oracle := oracles[target["privileged/target_task"]]).reset(seen, target)
    columns = map(np.array, zip(*steps, strict=True))
    names = ("observations", "actions", "qpos", "qvel", "button_states")
    return {name: c.astype(np.float32) if c.dtype.kind == "f" else c for name, c in zip(names, columns, strict=True)}
