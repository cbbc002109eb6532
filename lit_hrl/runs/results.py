"""results.json, and the score as it is printed."""

import platform
from importlib.metadata import version
from typing import Any

import torch

from lit_hrl.config.registry import DIGESTS
from lit_hrl.runs.board import HELD_OUT
from lit_hrl.runs.folder import RESULTS_FORMAT
from lit_hrl.training.learner import Learner

LIBRARIES = ("lit-hrl", "torch", "lightning", "diffusers", "gpytorch", "gymnasium", "mujoco", "ogbench", "numpy")
UNSCORED: dict[str, Any] = {"success": None, "per_task": {}, "final_distance": None, "episodes": 0, "protocol": None}


def gather(learner: Learner, precision: str) -> dict[str, Any]:
    """Everything needed to report a run, and to tell whether two runs compare. `precision` is the training's."""
    device = learner.trainer.strategy.root_device
    return {
        "format": RESULTS_FORMAT,
        "method": learner.name + "+planner" * (learner.agent.planner is not None),
        "task": learner.task.name,
        **(learner.score or UNSCORED),
        "validation": learner.validation,
        "training": learner.logged,
        "step": learner.steps_done,
        "train_seconds": round(learner.clock.seconds, 3),
        "seed": learner.seed,
        "data": learner.provenance,
        "precision": precision,
        "device": torch.cuda.get_device_name(device)
        if device.type == "cuda"
        else f"{device.type} ({platform.machine()}), {torch.get_num_threads()} threads",
        "budget": {key: learner.config["trainer"].get(key) for key in ("max_steps", "max_time")},
        "curve": learner.curve,
        "settings": {key: learner.config[key] for key in ("model", "task", "size", "data") if key in learner.config},
        "code": {
            kind.__name__: DIGESTS[kind.__module__]
            for kind in map(type, learner.agent.modules())
            if kind.__module__ in DIGESTS
        },
        "versions": {"python": platform.python_version()} | {name: version(name) for name in LIBRARIES},
    }


def summary(results: dict[str, Any]) -> str:
    trained = f"{results['step']:,} steps in {results['train_seconds']:.0f} s"
    if results["success"] is None:
        names = [name for name in HELD_OUT if name in results["validation"]]
        figures = ", ".join(f"{name.replace('_', ' ')} {results['validation'][name]:.3g}" for name in names)
        held_out = f"\nOn held-out episodes: {figures}" if figures else ""
        return f"{results['method']}: {trained}. With no simulator there is no score.{held_out}"
    cases = ", ".join(f"{case} {100 * success:.0f}" for case, success in results["per_task"].items())
    alone = f"\nWithout the planner: {100 * results['without_planner']:.1f}%" if "without_planner" in results else ""
    return (
        f"{results['method']} on {results['task']}, after {trained}\n"
        f"Success: {100 * results['success']:.1f}% of {results['episodes']} episodes ({cases}){alone}"
    )
