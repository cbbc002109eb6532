"""Hierarchical goal-conditioned reinforcement learning on PyTorch Lightning.

The names here are the public interface. They load on first use, so that importing the package, and with it
`lit-hrl --help`, does not wait for torch.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lit_hrl.api import fit
    from lit_hrl.data.episodes import Episodes
    from lit_hrl.data.sampler import Batch
    from lit_hrl.errors import UsageError, in_range
    from lit_hrl.networks import MLP, Target
    from lit_hrl.parts.critic import Critic, expectile_loss
    from lit_hrl.parts.encoder import Encoder
    from lit_hrl.parts.head import Head
    from lit_hrl.parts.image_encoder import ImageEncoder
    from lit_hrl.parts.objective import Lesson, Objective
    from lit_hrl.parts.planner import Planner
    from lit_hrl.parts.selector import Memory, Selector, Tools
    from lit_hrl.parts.space import Space
    from lit_hrl.parts.spec import LevelSpec, Spec
    from lit_hrl.policy import Policy, load_policy
    from lit_hrl.transitions import Losses, Transitions

_MODULES = {
    "Batch": "data.sampler",
    "Critic": "parts.critic",
    "Encoder": "parts.encoder",
    "Episodes": "data.episodes",
    "Head": "parts.head",
    "ImageEncoder": "parts.image_encoder",
    "Lesson": "parts.objective",
    "LevelSpec": "parts.spec",
    "Losses": "transitions",
    "MLP": "networks",
    "Memory": "parts.selector",
    "Objective": "parts.objective",
    "Planner": "parts.planner",
    "Policy": "policy",
    "Selector": "parts.selector",
    "Space": "parts.space",
    "Spec": "parts.spec",
    "Target": "networks",
    "Tools": "parts.selector",
    "Transitions": "transitions",
    "UsageError": "errors",
    "expectile_loss": "parts.critic",
    "fit": "api",
    "in_range": "errors",
    "load_policy": "policy",
}

__all__ = [
    "MLP", "Batch", "Critic", "Encoder", "Episodes", "Head", "ImageEncoder", "Lesson", "LevelSpec", "Losses",
    "Memory", "Objective", "Planner", "Policy", "Selector", "Space", "Spec", "Target", "Tools", "Transitions",
    "UsageError", "expectile_loss", "fit", "in_range", "load_policy",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    if name == "testing":
        return import_module("lit_hrl.testing")
    if name not in _MODULES:
        raise AttributeError(f"module 'lit_hrl' has no attribute {name!r}")
    return getattr(import_module(f"lit_hrl.{_MODULES[name]}"), name)
